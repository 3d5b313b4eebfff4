from tests.bml.stage import Log, block, skeletons
from vrguide.bml.readers.text import read_bml
from vrguide.frame import FrameInput
from vrguide.nav.ground import FlatGround
from vrguide.site.stage import default_stage
from vrguide.visit.venue import Venue
from vrguide.visit.visit import Visit


def staged(content):
    log = Log()
    visit = Visit(Venue(default_stage("mannequin"), FlatGround(), skeletons()), "en", None, 0, [log])
    visit.schedule(0, read_bml(block(content)))
    return visit, log


def test_events_do_not_depend_on_the_frame_rate_or_on_drawing():
    logs = []
    for rate, posed in ((90, True), (7, False)):
        visit, log = staged(
            '<locomotion id="w" target="ego" vgs:proximity="0.9"/><head id="h" lexeme="NOD" start="w:end"/>'
        )
        for frame in range(8 * rate):
            visit.advance(FrameInput(frame / rate, None), posed=posed)
        logs.append(log)
    assert logs[0].events == logs[1].events
    assert "b:end" in logs[0].times


def test_the_visit_stands_still_while_the_headset_is_off():
    visit, log = staged('<wait id="w" duration="2"/>')
    for time, present in ((1, True), (30, False), (60, False), (60.5, True)):
        snapshot = visit.advance(FrameInput(time, None, present=present))
    assert (snapshot.time, "b:end" in log.times) == (1.5, False)


def test_a_block_waits_for_its_speech_which_is_asked_for_once(espeak):
    visit, log = staged('<speech id="s"><text>Good day.</text></speech>')
    wanted = [line for tick in range(31) for line in visit.advance(FrameInput(tick / 30, None)).wanted]
    assert ([line.text for line in wanted], log.times) == (["Good day."], {})
    espeak.request(wanted)
    snapshot = visit.advance(FrameInput(1.25, None, utterances=espeak.collect(wait=True)))
    ((voice,), (caption,)) = snapshot.voices, snapshot.captions
    assert (log.times["b:s:start"], voice.elapsed, caption.text) == (1, 0.25, "Good day.")
    assert 1.3 < voice.position[1] < 1.8
