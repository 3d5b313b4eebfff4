import pytest

from tests.bml.readers.samples import act, blocks, core, draft, faults, written
from vrguide.bml.block import Moment
from vrguide.bml.readers.text import read_bml

NOD = '<head lexeme="NOD"/>'


def test_a_standard_block_with_no_id_is_refused_with_one_warning_unless_its_message_names_it():
    text = core('<nonsense/><head strok="1"/>', attributes="")
    assert faults(read_bml(text)) == [("", "PARSING_FAILURE", True)]
    assert read_bml(text, name="m1").blocks[0].id == "m1"


def test_other_ids_are_made_up():
    read = blocks(
        act(NOD)
        + draft(f'{NOD}<wait id="head1"/><wait id="head1"/>')
        + draft("")
        + NOD.join(["<bml>", "</bml>"])
    )
    assert [(block.id, block.anonymous) for block in read] == [
        ("block1", True),
        ("b", False),
        ("b-2", True),
        ("block2", True),
    ]
    assert [behaviour.id for behaviour in read[1].behaviours] == ["head2", "head1", "head1_2"]


def test_the_standard_warns_of_an_id_that_is_used_twice():
    assert faults(read_bml(core('<wait id="w"/><wait id="w"/>'))) == [("b:w_2", "PARSING_FAILURE", False)]


def test_a_fault_in_what_is_required_refuses_the_block():
    reading = read_bml(core(f'<unknown/>{NOD}<required><fake id="f"/></required>'))
    assert (reading.blocks, faults(reading)) == ((), [("b", "CUSTOM_BEHAVIOR_NOT_SUPPORTED", True)])


@pytest.mark.parametrize(
    ("attributes", "field", "value"),
    [
        ('character="Greta"', "actor", "Greta"),
        ('composition="append"', "composition", "APPEND"),
        (
            'composition="APPEND-AFTER(x, y)"',
            "after",
            (Moment(point="end", block="x"), Moment(point="end", block="y")),
        ),
        ('composition="chunk-after(x)"', "after", (Moment(point="relax", block="x"),)),
        ('bmla:appendAfter="x"', "after", (Moment(point="end", block="x"),)),
        (
            'xmlns:q="http://www.asap-project.org/bmla" q:chunkBefore="x"',
            "before",
            (Moment(point="relax", block="x"),),
        ),
        ('bmla:prependBefore="x"', "before", (Moment(point="end", block="x"),)),
        ('bmlt:interrupt="x,y"', "interrupts", ("x", "y")),
        ('bmla:onStart="x"', "activates", ("x",)),
        ('bmla:preplan="true"', "preplanned", True),
        ('vgs:priority="3"', "priority", 3),
    ],
)
def test_the_attributes_of_a_block(attributes, field, value):
    assert getattr(blocks(core("", f'id="b" {attributes}'))[0], field) == value


def test_an_unknown_composition_merges():
    reading = read_bml(core(NOD, 'id="b" composition="REPLASE"'))
    assert reading.blocks[0].composition == "MERGE"
    assert reading.warnings[0].message.endswith('Did you mean "REPLACE"?')


def test_a_participant_names_the_actor():
    (block,) = blocks(
        f'<act><participant id=" elder " role="actor"/><fml><turn/></fml><bml>{NOD}</bml></act>'
    )
    assert block.actor == "elder"


def test_a_behaviour_that_names_its_agent_gets_a_block_of_its_own():
    text = """<bml id="b" agent="a">
        <head id="h" agent="c" type="NOD" start="w:end"/><wait id="w" start="h:start"/></bml>"""
    assert [(block.id, block.actor, written(block.relations())) for block in blocks(text)] == [
        ("b", "a", ["w:start = b.c:h:start"]),
        ("b.c", "c", ["h:start = b:w:end"]),
    ]


@pytest.mark.parametrize(
    "root", ["{}", "<vgs:script>{}</vgs:script>", "<x><y>{}</y></x>", "<act><bml>{}</bml></act>"]
)
def test_a_script_places_its_blocks_under_any_root(root):
    script = f"""<vgs:block id="one" actor="smith" time="1,5">{NOD}</vgs:block>
        <vgs:block time="one:end+0.3" composition="REPLACE">{core(NOD)}</vgs:block>
        <vgs:block time="b:s:word">{NOD}</vgs:block>"""
    assert [(one.id, one.actor, one.composition, one.delivery) for one in blocks(root.format(script))] == [
        ("one", "smith", "MERGE", Moment(offset=1.5)),
        ("b", None, "REPLACE", Moment("bml", "end", 0.3, "one")),
        ("block1", None, "MERGE", Moment("s", "word", 0, "b")),
    ]


@pytest.mark.parametrize("time", ["-1", "soon", "1:30"])
def test_a_block_with_a_bad_time_costs_only_itself(time):
    reading = read_bml(f'<vgs:block id="a" time="{time}"/><vgs:block id="b"/>')
    assert ([block.id for block in reading.blocks], faults(reading)) == (
        ["b"],
        [("a", "PARSING_FAILURE", True)],
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<fml-apml><bml/><fml/></fml-apml>", "FML"),
        ("<act><fml/></act>", "FML"),
        ("<rule_input><nvb_rules/></rule_input>", "NVBG"),
        ("<html/>", "<html> holds no block"),
        ("nod please", "no BML"),
        ("", "no BML"),
    ],
)
def test_what_is_not_bml_gets_one_precise_refusal(text, cause):
    (warning,) = read_bml(text).warnings
    assert warning.refused
    assert cause in warning.message
