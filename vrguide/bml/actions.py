"""What each kind of behaviour asks for, apart from when. Angles are radians, and vocabulary is upper case.

A target is a name, `character:joint`, or coordinates in metres: `x y z`, or `x z` on the ground.
"""

from typing import Literal, NamedTuple, TypeAlias

from vrguide.records import record
from vrguide.utterance import Recording, Saying

Hand = Literal["LEFT_HAND", "RIGHT_HAND", "BOTH_HANDS"]
OneHand = Literal["LEFT_HAND", "RIGHT_HAND"]
Side = Literal["LEFT", "RIGHT", "BOTH"]
Influence = Literal["EYES", "HEAD", "SHOULDER", "WAIST", "WHOLE"]
GazeJoint = Literal["BACK", "CHEST", "NECK", "HEAD", "EYES"]
Stance = Literal["STANDING", "SITTING", "CROUCHING", "LYING"]
BodyPart = Literal["ARMS", "LEFT_ARM", "RIGHT_ARM", "LEGS", "LEFT_LEG", "RIGHT_LEG", "HEAD", "WHOLEBODY"]

# The sync points of BML 1.0, in order.
STROKED = ("start", "ready", "strokeStart", "stroke", "strokeEnd", "relax", "end")
HELD = ("start", "ready", "relax", "end")
PEAKED = ("start", "attackPeak", "relax", "end")
PLAIN = ("start", "end")

STRIKES = ("HAMMER", "FORGE")  # gestures that hit their target, if they are given one


class Marker(NamedTuple):
    """It falls where the next word starts; or where the one before ends, if it `closes` that."""

    id: str
    words_before: int
    closes: bool = False


@record
class Speech:
    """Sync points: start, each marker, end."""

    text: str
    markers: tuple[Marker, ...] = ()
    pauses: tuple[tuple[int, float], ...] = ()  # seconds of silence, each after that many words
    rate: float = 1.0  # of the voice's usual speed
    language: str | None = None  # None: the visit's
    recording: Recording | None = None
    row: str | None = None  # a row of the site's texts, which gives the words in the visit's language
    sayings: tuple[Saying, ...] = ()


@record
class GazeKey:
    """How one joint departs from its share of a gaze."""

    joint: GazeJoint
    pitch: float = 0.0  # downwards
    heading: float = 0.0  # to the left
    roll: float = 0.0
    blend: float = 1.0  # 0 leaves the joint as it would be without this gaze
    least_pitch: float | None = None
    most_pitch: float | None = None


@record
class Gaze:
    """HELD; or PLAIN if it is a `shift`, which changes for good where the character looks at rest."""

    target: str | None  # None: straight ahead
    influence: Influence | None = None  # None: as much of the body as the target needs
    offset: tuple[float, float] = (0.0, 0.0)  # to the character's right of the target, and above it
    shift: bool = False
    wander: float = 0.0  # the whole width of a cone round the target, in which the gaze hops about
    roll: float = 0.0
    joints: tuple[GazeJoint, ...] = ()  # if any, only these move, and the rest keep an earlier gaze
    priority_joint: GazeJoint | None = None  # the one that ends up on the target
    speeds: tuple[float, float, float] | None = None  # radians a second: back, neck, eyes
    smoothing: tuple[float, float, float] | None = None  # 0 to 1: back, neck, eyes
    seconds: float | None = None  # preferred, to reach the target
    keys: tuple[GazeKey, ...] = ()


@record
class HeadDirection:
    """PLAIN. It changes for good where the head points, and leaves the eyes to their own target."""

    target: str


@record
class Saccade:
    """PLAIN. It sets for good how the eyes dart about; or, with a `direction`, makes them dart once."""

    mode: Literal["TALK", "LISTEN", "THINK", "STILL"] = "LISTEN"
    limit: float | None = None
    direction: float | None = None  # 0 is up, and a quarter turn is the character's right
    magnitude: float = 0.0


@record
class Pointing:
    """STROKED."""

    target: str
    hand: Hand | None = None


@record
class Gesture:
    """STROKED."""

    lexeme: str
    hand: Hand | None = None
    repetition: int = 1  # of the stroke, between `strokeStart` and `strokeEnd`
    speed: float = 1.0


@record
class Handling:
    """STROKED. At the stroke the hand, or the tool in it, is on the prop or the target."""

    kind: Literal["TOUCH", "GRASP", "PUT_DOWN", "HAND_OVER", "STRIKE"]
    prop: str | None = None  # None: whatever he holds
    target: str | None = None  # what is touched or struck, where a prop is put, or who gets it
    hand: OneHand | None = None
    grip: str | None = None
    repetition: int = 1
    speed: float = 1.0


@record
class Animation:
    """STROKED."""

    name: str  # of a clip, as written
    speed: float = 1.0
    loop: bool = False


@record
class Head:
    """STROKED."""

    lexeme: str
    repetition: float = 1.0  # a half goes one way and comes back
    amount: float = 0.5  # a negative one begins the other way
    period: float | None = None  # preferred seconds of one repetition


@record
class FaceLexeme:
    lexeme: str
    amount: float = 1.0


@record
class ActionUnit:
    number: int  # in the Facial Action Coding System
    side: Side = "BOTH"
    amount: float = 1.0


@record
class Mood:
    valence: float  # -1 to 1
    arousal: float


@record
class Lips:
    viseme: str  # as written
    amount: float = 1.0


FacePart: TypeAlias = FaceLexeme | ActionUnit | Mood | Lips


@record
class Face:
    """PEAKED; or PLAIN if it is a `shift`, which becomes the face at rest. `amount` scales every part."""

    parts: tuple[FacePart, ...]
    amount: float = 0.5
    overshoot: float = 0.0  # by which the attack's peak passes the amount, as a fraction of that
    shift: bool = False


@record
class Posture:
    """HELD; or PLAIN if it is a `shift`, which becomes the posture at rest. What it leaves out stays."""

    stance: Stance | None = None
    poses: tuple[tuple[BodyPart, str], ...] = ()  # each part with its lexeme
    shift: bool = False


@record
class Locomotion:
    """PLAIN. It follows a target that moves, and ends when the character stands still."""

    target: str
    manner: str = "WALK"
    proximity: float | None = None  # metres short of the target; None: on a place, or politely near a person
    facing: str | None = None  # a target to face on arrival
    speed: float | None = None  # m/s
    step_free: bool = False
    yaw: float | None = None  # to have on arrival, if there is no `facing`
    steps: int | None = None  # he stops after so many
    seconds: float | None = None  # in which to get there, if written times leave more or less than is natural


@record
class Wait:
    """PLAIN."""

    duration: float | None = None


@record
class Create:
    """A new character. What is left out comes from the site's character of that name."""

    name: str
    model: str | None = None
    location: str | None = None  # a target
    facing: str | None = None  # a target


@record
class Destroy:
    name: str | None = None  # None: the block's own character


@record
class Place:
    """Puts a character somewhere at once; or, by any other name, makes or moves a target."""

    name: str
    position: tuple[float | None, float | None, float | None] = (None, None, None)  # None: as it is
    yaw: float | None = None


@record
class Query:
    subject: Literal["position", "walking"]


@record
class PlaySound:
    name: str  # in lower case
    location: str | None = None  # a target; None: where the character is
    gain: float = 1.0
    seconds: float | None = None  # after which it ends
    stop: bool = False  # it ends those of that name instead


@record
class SwapTexture:
    name: str  # in lower case
    target: str | None = None  # a character or a prop; None: the block's actor


@record
class ChooseCamera:
    name: str  # in lower case


@record
class Emit:
    message: str  # only ever reported as text


@record
class Interrupt:
    block: str
    include: tuple[str, ...] = ()  # behaviours; none means all
    exclude: tuple[str, ...] = ()


@record
class Halt:
    """Stops the character's walk, or else his behaviours with that `handle`."""

    handle: str | None = None


@record
class Activate:
    block: str


BodyAction: TypeAlias = (
    Gaze
    | HeadDirection
    | Saccade
    | Pointing
    | Gesture
    | Animation
    | Head
    | Face
    | Posture
    | Locomotion
    | Handling
)
# These two kinds take no time. They are PLAIN, and happen at their start.
StageAction: TypeAlias = Create | Destroy | Place | Query | PlaySound | SwapTexture | ChooseCamera
Signal: TypeAlias = Emit | Interrupt | Halt | Activate
Action: TypeAlias = BodyAction | Speech | Wait | StageAction | Signal
