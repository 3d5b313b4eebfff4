"""The senses, in the yard. Its wall runs east and west at z = -1 to 1, with a gate at x = 0."""

import math
from dataclasses import replace

import numpy as np
import pytest

from tests.site.samples import yard_site
from tests.support.manual import examples
from vrguide.app.loading import choose, load
from vrguide.bml.block import VGS
from vrguide.bml.readers.text import read_bml
from vrguide.errors import InputError
from vrguide.frame import FrameInput
from vrguide.site.reader import read_site
from vrguide.site.senses import Senses
from vrguide.site.site import Placement
from vrguide.space import Pose, yaw_pitch_rotation
from vrguide.talk import Hearing
from vrguide.visit.detail import MOST_SENSED
from vrguide.visit.her_voice import HerVoice
from vrguide.visit.visit import Visit

EAST, WEST = math.pi / 2, -math.pi / 2
SENTRY = '[characters.sentry]\nmodel = "mannequin.glb"\nposition = [0, 0, 5]\n'
BUCKET = '[props.bucket]\nmodel = "builtin:bucket"\nposition = [0, 0, 5]\n'


def site_with(folder, text):
    return yard_site(folder, ("site.toml", "[tours.full]", f"{text}\n[tours.full]"))


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    added = SENTRY + BUCKET + examples("docs/life.md", "toml")[-1] + examples("docs/questions.md", "toml")[0]
    return load(choose(str(site_with(tmp_path_factory.mktemp("senses"), added)), None, None).site).venue


class Scene:
    """Each person is given as x, z and yaw. The guide is the one who perceives."""

    def __init__(self, venue, speech=None, senses=None, ego=(-10, -10, WEST), tour=None, **people):
        def placed(x, z, yaw):
            return Placement((x, 0.0, z), yaw)

        like = replace(venue.site.lead, idle=0.0, senses=senses or Senses())
        cast = {name: replace(like, placement=placed(*at)) for name, at in people.items()}
        site = replace(venue.site, characters=cast, visitor=placed(*ego))
        self.visit, self._speech, self.turned = Visit(replace(venue, site=site), "en", tour, 0), speech, 0.0
        self.step()

    def step(self, seconds=0.1, loudness=0.0, **more):
        """Gives his awareness at each tenth of a second."""
        found, visit = [], self.visit
        for _ in range(round(seconds * 10)):
            said = self._speech.collect(wait=True) if self._speech else ()
            head = Pose((0.0, 1.6, 0.0), yaw_pitch_rotation(self.turned))
            frame = FrameInput(visit.time + 0.1, head, utterances=said, hearing=Hearing(True, loudness))
            wanted = visit.advance(replace(frame, **more), posed=False).wanted
            if self._speech:
                self._speech.request(wanted)
            found.append(self.aware)
        return found

    def send(self, actor, behaviours):
        self.visit.send(read_bml(f'<bml xmlns:vgs="{VGS}" characterId="{actor}">{behaviours}</bml>', "test"))

    @property
    def aware(self):
        return self.visit.perception.of("guide")

    def senses(self, name):
        found = self.aware.of(name)
        return {sense for sense in ("seen", "heard", "near", "touching") if found and getattr(found, sense)}


def test_puppets_sheep_sees_the_hay_feels_the_cows_and_hears_the_farmer(venue, espeak):
    """Figure 7 of the paper, with a bucket for the hay."""
    scene = Scene(
        venue, espeak, guide=(-4, 5, EAST), cow=(-5.5, 5.5, 0), calf=(-4.5, 5, 0), farmer=(-11, 8, EAST)
    )
    assert scene.senses("farmer") == set()
    scene.send("farmer", "<speech>Come along now, all of you.</speech>")
    scene.step(0.6)
    assert [scene.senses(name) for name in ("bucket", "cow", "calf", "farmer")] == [
        {"seen"},
        {"near"},
        {"near", "touching"},
        {"heard"},
    ]
    assert (scene.aware.speaker.name, scene.aware.sounds[0].source) == ("farmer", "farmer")
    assert [each.name for each in scene.aware.people] == ["calf", "cow", "farmer"]


def test_a_wall_hides_what_the_gate_shows(venue):
    wide = Senses(near=10)
    scene = Scene(venue, senses=wide, guide=(0, 4, math.pi), through=(0, -4, 0), behind=(-5, -2, 0))
    assert (scene.senses("through"), scene.senses("behind")) == ({"seen", "near"}, set())


def test_he_sees_just_what_is_within_his_range_and_field(venue):
    random = np.random.default_rng(8)
    scene = Scene(venue, guide=(-2, 7, 0), other=(0, 9, 0))
    bodies, outcomes = scene.visit.troupe.bodies, set()
    for _ in range(100):
        bearing, away, sight, field = random.uniform((-math.pi, 1.5, 1, 10), (math.pi, 4.5, 8, 360))
        if abs(abs(math.degrees(bearing)) - field / 2) < 8:  # his eyes are a little ahead of his feet
            continue
        scene.visit.perception.ranges = {"guide": Senses(sight=sight, field_deg=field)}
        bodies["other"].place((-2 + away * math.sin(bearing), 0, 7 + away * math.cos(bearing)), 0)
        seen = scene.step()[0].sees("other")
        assert seen == (away < sight and abs(math.degrees(bearing)) < field / 2)
        outcomes.add(seen)
    assert outcomes == {True, False}


def test_he_knows_when_he_is_looked_at_but_not_from_behind(venue):
    scene = Scene(venue, ego=(0, 8, WEST), guide=(-5, 8, EAST), spy=(-10, 8, EAST))
    assert (scene.aware.looked_at_by("ego"), scene.aware.looked_at_by("spy")) == (True, False)
    scene.turned = math.radians(30)
    assert scene.step()[0].sees("ego")
    assert not scene.aware.looked_at_by("ego")


def test_he_remembers_where_he_last_saw_someone_and_then_forgets(venue):
    scene = Scene(venue, senses=Senses(memory=1), guide=(-5, 8, EAST), other=(0, 8, 0))
    seen_at = scene.visit.perception.time
    scene.visit.troupe.bodies["other"].place((-5, 0, -8), 0)
    last = scene.step(0.5)[-1].memory["other"]
    assert (last.position, last.time) == (pytest.approx((0, 0, 8), abs=0.05), seen_at)
    assert "other" not in scene.step(0.7)[-1].memory


def test_a_sound_is_heard_once_and_less_through_a_wall(venue):
    scene = Scene(venue, senses=Senses(hearing=100), guide=(-6, 3, 0))

    def loudness(location):
        scene.send("guide", f'<vgs:sound name="hammer" location="{location}"/>')
        return [sound.loudness for aware in scene.step(0.5) for sound in aware.sounds]

    (close,), (far,), (walled,) = map(loudness, ("-6 1.6 7", "-6 1.6 11", "-6 1.6 -5"))
    assert (close / far, walled / far) == pytest.approx((2, 0.3), rel=0.06)
    scene.visit.perception.ranges = {"guide": Senses(hearing=0)}
    assert loudness("-6 1.6 7") == []


def test_a_crowd_does_not_crowd_out_the_visitor(venue):
    crowd = {f"man{n}": (-6 + n % 4, 4 + n // 4, 0) for n in range(16)}
    people = Scene(venue, ego=(5, 9, WEST), guide=(-9, 6, EAST), **crowd).aware.people
    assert (len(people), people[-1].name) == (MOST_SENSED + 1, "ego")


@pytest.mark.parametrize("wanted", [False, True])
def test_her_voice_is_heard_between_questions_only_where_the_site_asks(venue, wanted):
    questions = replace(venue.site.questions, hear_loudness=wanted)
    venue = replace(venue, site=replace(venue.site, questions=questions))
    scene = Scene(venue, ego=(-6, -4, 0), tour="full", guide=(-6, 8, 0))
    scene.step(0.5)
    assert scene.visit.talk.overhears == wanted
    assert scene.step(0.2, loudness=0.6)[-1].speaker is None  # talk does not pass the wall
    assert bool(scene.step(0.2, loudness=0.85)[-1].speaker) == wanted
    scene.step(present=False)
    assert not scene.visit.talk.overhears


def test_a_steady_noise_and_the_loudspeakers_are_not_her_voice():
    def voiced(levels, others_speak=False):
        voice = HerVoice()
        for frame, level in enumerate(levels):
            voice.note(frame / 60, level, others_speak=others_speak)
        return voice.amplitude(len(levels) / 60)

    assert voiced([0.1] * 60 + [0.6] * 20) == pytest.approx(1)
    assert voiced([0.5] * 60 + [0.7] * 20) == pytest.approx(2, rel=0.01)
    assert voiced([0.1] * 60 + [0.6] * 20, others_speak=True) == 0
    assert voiced([0.0] * 3 + [0.6] * 60) == voiced([0.1] * 60 + [0.6] * 600) == voiced([math.nan] * 60) == 0


def test_ranges_are_read_for_each_character_and_the_microphone_is_off_by_default(venue, tmp_path):
    characters = venue.site.characters
    assert characters["sentry"].senses == Senses(field_deg=90, hearing=30)
    assert (characters["guide"].senses, venue.site.questions.hear_loudness) == (Senses(), True)
    assert not read_site(yard_site(tmp_path / "plain"))[0].questions.hear_loudness
    with pytest.raises(InputError, match=r"(?s)senses\.field_deg.*0 to 360.*senses\.hering.*hearing"):
        read_site(site_with(tmp_path, SENTRY + "senses = { field_deg = 400, hering = 3 }"))
