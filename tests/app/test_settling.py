import gc
import weakref

from vrguide.app.settling import Settling


def is_looked_at(thing):
    return any(each is thing for each in gc.get_objects())


def test_the_collector_leaves_out_what_was_loaded_by_the_first_drawn_frame_until_the_end():
    with Settling() as settling:
        settling.after_frame(0.0, drawn=False)
        shader = []
        settling.after_frame(0.0, drawn=True)
        sentence = []
        settling.after_frame(0.0, drawn=True)
        settling.after_frame(0.0, drawn=False)
        assert not is_looked_at(shader)
        assert is_looked_at(sentence)
        assert gc.isenabled()
    assert is_looked_at(shader)


def test_what_the_last_visit_left_is_freed_when_the_clock_begins_again():
    class Visit:
        def __init__(self):
            self.itself = self

    with Settling() as settling:
        settling.after_frame(0.0, drawn=True)
        visit = Visit()
        gc.collect()  # it has lived long
        last, visit = weakref.ref(visit), None
        settling.after_frame(60.0, drawn=True)
        assert last() is not None
        settling.after_frame(0.0, drawn=True)
        assert last() is None
