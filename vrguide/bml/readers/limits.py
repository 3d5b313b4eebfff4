"""How much the readers take. Beyond a limit they refuse at once."""

MOST_BYTES = 16_000_000  # in one file or message, with all that it includes
MOST_ELEMENTS = 500_000
MOST_BLOCKS = 25_000
MOST_WARNINGS = 25_000
MOST_BREAKS = 50  # places where the XML is broken: each makes the parser start again
DEEPEST = 64  # elements inside each other
DEEPEST_INCLUDE = 8
MOST_INCLUDES = 5000

MOST_PARTS = 500  # behaviours and constraints in one block
MOST_RELATIONS = 2000
MOST_CHARACTERS = 5000  # in one speech or message
MOST_MARKERS = 2000
LONGEST_VALUE = 1000  # characters of any other attribute
LONGEST = 86_400.0  # seconds, for any time or offset
FARTHEST = 1e6  # for any coordinate
MOST_SIDE_BYTES = 1_000_000  # in the side file of a recording
