import gc

from vrguide.app.settling import Settling


def is_looked_at(thing):
    return any(each is thing for each in gc.get_objects())


def test_the_collector_leaves_out_what_was_loaded_by_the_first_drawn_frame_until_the_end():
    with Settling() as settling:
        settling.after_frame(drawn=False)
        shader = []
        settling.after_frame(drawn=True)
        sentence = []
        settling.after_frame(drawn=True)
        settling.after_frame(drawn=False)
        assert not is_looked_at(shader)
        assert is_looked_at(sentence)
        assert gc.isenabled()
    assert is_looked_at(shader)
