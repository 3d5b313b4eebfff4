# Godot 3's frame. It reads job.json, and prints one line of JSON for each scene in it.
extends SceneTree

const UNTIMED = 10  # frames

var job
var scene
var camera = Camera.new()
var people = []
var first_poses = []
var moving = 0
var frame = 0
var began = 0


func _initialize():
	var file = File.new()
	file.open("res://job.json", File.READ)
	job = parse_json(file.get_as_text())
	var sun = DirectionalLight.new()
	sun.rotation_degrees = Vector3(-40, -30, 0)
	for node in [load("res://scenery.glb").instance(), sun, camera]:
		root.add_child(node)
	begin_scene()


func begin_scene():
	scene = job.scenes.pop_front()
	camera.translation = vector(scene.eye)
	camera.rotation_degrees.x = scene.pitch_deg
	camera.fov = scene.field_deg
	camera.far = 5000
	for person in people:
		person.free()
	people = []
	frame = 0
	for person in scene.people:
		var figure = load("res://" + person.file).instance()
		root.add_child(figure)
		figure.translation = vector(person.position)
		figure.rotation_degrees.y = person.yaw_deg
		var player = figure.find_node("AnimationPlayer")
		player.get_animation("walk").loop = true
		player.play("walk")
		player.seek(fmod(0.23 * people.size(), player.current_animation_length))
		people.append(figure)


func _idle(_seconds):
	frame += 1
	if frame == 2:
		first_poses = poses()
	elif frame == 3:
		var now = poses()
		moving = 0
		for number in people.size():
			moving += int(now[number] != first_poses[number])
	elif frame == UNTIMED:
		began = thread_ms()
	if frame == (job.frames if scene.picture else UNTIMED + job.frames):
		print(to_json({"mean_ms": (thread_ms() - began) / job.frames, "moving": moving}))
		if scene.picture:
			var picture = root.get_texture().get_data()
			picture.flip_y()
			picture.save_png(scene.picture)
		if job.scenes.empty():
			quit()
		else:
			begin_scene()


func poses():
	var sums = []
	for person in people:
		var skeleton = person.find_node("Skeleton", true, false)
		var sum = 0.0
		for bone in skeleton.get_bone_count():
			sum += skeleton.get_bone_pose(bone).basis.y.z
		sums.append(sum)
	return sums


func thread_ms():
	var file = File.new()
	file.open("/proc/self/schedstat", File.READ)
	return int(file.get_line().split(" ")[0]) / 1e6


func vector(list):
	return Vector3(list[0], list[1], list[2])
