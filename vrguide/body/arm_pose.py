"""An arm's pose as a row of numbers that can be blended. It means the same for either arm.

The wrist's place is in arm lengths from the shoulder joint, in the chest's frame. Angles are radians.
"""

import math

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
KNUCKLES = 24  # bends the four fingers at their first joints only
SWAY = 25  # the trunk bends to the arm's side
BY_HEAD = 26  # how far the wrist keeps its place by the eyes, wherever they are, 0 to 1
PAIRED = 27  # how far the hand is kept on its own side, because the other does the same, 0 to 1
SIZE = 28
FINGERS = [*range(THUMB_IN, SPREAD + 1), KNUCKLES]

USUAL_EYES = (-0.36, 0.43, 0.2)  # the place between the eyes, to which a wrist BY_HEAD is compared
NEAREST = 0.28  # that a wrist gets to its shoulder

# The least and the most that the joints allow.
SWIVELS = (math.radians(-15), math.radians(95))
TWISTS = (math.radians(-90), math.radians(90))
FLEXES = (math.radians(-68), math.radians(70))
DEVIATIONS = (math.radians(-35), math.radians(22))
KNUCKLE_RANGE = (math.radians(-20), math.radians(90))
CURL_RANGE = (0.0, 1.0)
