"""An arm's pose as a row of numbers that can be blended. It means the same for either arm.

The wrist's place is in arm lengths from the shoulder joint, in the chest's frame. Angles are radians.
"""

OUT, UP, FORWARD = range(3)  # the wrist's place
SWIVEL = 3  # lifts the elbow outward
TWIST = 4  # 0 as for a handshake; positive turns the palm up
FLEX, DEVIATION = 5, 6  # the wrist bends towards the palm, and towards the thumb
SHRUG = 7
BOW, TURN, TILT = 8, 9, 10  # the trunk bends forward and turns to the arm's side; the head tilts to it
THUMB_IN, THUMB_UNDER, THUMB_CURL = 11, 12, 13  # towards the index finger, below the palm, and bent
CURLS = 14  # four, from the index finger: 0 is straight and 1 a fist
SPREAD = 18
AIM = 19  # how far the hand turns to aim the index finger, 0 to 1
AIM_AT = 20  # three: the point in the site that it aims at, times AIM
LEAN = 23  # the trunk bends forward, but the head keeps its aim
SIZE = 24
