"""Panda3D's frame. It is given a job file, and prints one line of JSON for each scene in it."""

import json
import sys
import time
from pathlib import Path
from typing import Any

from direct.actor.Actor import Actor
from direct.showbase.ShowBase import ShowBase
from panda3d import core

_UNTIMED = 10  # frames


def open_engine(side: int) -> Any:
    import simplepbr

    settings = (
        "window-type offscreen",
        f"win-size {side} {side}",
        "load-display p3headlessgl",
        "gl-version 3 2",
    )
    core.loadPrcFileData("", "\n".join((*settings, "audio-library-name null", "sync-video 0")))
    engine = ShowBase()
    simplepbr.init(msaa_samples=0, enable_shadows=False, max_lights=1)
    engine.disableMouse()
    engine.clock.setMode(engine.clock.MNonRealTime)
    engine.clock.setDt(1 / 90)
    sun = engine.render.attachNewNode(core.DirectionalLight("sun"))
    sun.node().setColor((3, 3, 3, 1))
    sun.setHpr(-30, -40, 0)
    engine.render.setLight(sun)
    scenery = engine.loader.loadModel(core.Filename.fromOsSpecific(str(Path("scenery.glb").resolve())))
    scenery.reparentTo(engine.render)
    scenery.clearModelNodes()
    scenery.flattenStrong()
    return engine


def play(engine: Any, scene: dict[str, Any], frames: int, picture: str | None) -> dict[str, float]:
    engine.cam.setPos(*_z_up(scene["eye"]))
    engine.cam.setP(scene["pitch_deg"])
    engine.camLens.setFov(scene["field_deg"], scene["field_deg"])
    engine.camLens.setNearFar(0.1, 5000)
    actors = [_actor(engine, person, number) for number, person in enumerate(scene["people"])]
    spent, poses = 0.0, []
    for frame in range(frames if picture else _UNTIMED + frames):
        began = time.thread_time()
        engine.taskMgr.step()
        spent += time.thread_time() - began if frame >= _UNTIMED else 0.0
        if frame < _UNTIMED:
            poses.append([_pose_of(actor) for actor in actors])
    if picture:
        engine.win.saveScreenshot(core.Filename.fromOsSpecific(picture))
    for actor in actors:  # they are kept until now, since one with no reference stops moving
        actor.cleanup()
        actor.removeNode()
    moving = sum(len(set(own)) > 1 for own in zip(*poses, strict=True))
    return {"mean_ms": 1000 * spent / frames, "moving": moving}


def _actor(engine: Any, person: dict[str, Any], number: int) -> Any:
    actor = Actor(engine.loader.loadModel(core.Filename.fromOsSpecific(str(Path(person["file"]).resolve()))))
    actor.reparentTo(engine.render)
    actor.setPos(*_z_up(person["position"]))
    actor.setH(person["yaw_deg"])
    actor.setBlend(frameBlend=True)
    actor.pose("walk", 7 * number % actor.getNumFrames("walk"))
    actor.loop("walk", restart=0)
    return actor


def _pose_of(actor: Any) -> float:
    joints = (joint for joint in actor.getJoints() if isinstance(joint, core.CharacterJoint))
    return float(sum(joint.getTransform()[1][2] for joint in joints))


def _z_up(point: list[float]) -> tuple[float, float, float]:
    return point[0], -point[2], point[1]


if __name__ == "__main__":
    job = json.loads(Path(sys.argv[1]).read_text())
    opened = open_engine(job["side"])
    for each in job["scenes"]:
        print(json.dumps(play(opened, each, job["frames"], each["picture"])), flush=True)
