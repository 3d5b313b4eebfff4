"""Logs of NMEA sentences and IMU rows. Checksums are put right, or few inputs would get past them."""

import dataclasses
import math
import re

from tests.fuzzing.changes import NUMBERS, line_changes, replaced, vocabulary
from vrguide.errors import InputError
from vrguide.sensing import Fix
from vrguide_devices.sensors.framing import checksum
from vrguide_devices.sensors.logs import read_log

LONGEST = 1000
WORDS = vocabulary("devices/vrguide_devices/sensors/*.py")
FIELDS = [*NUMBERS, b"235960", b"000000.00", b"311299", b"290223", b"9000.000", b"18000.0", b"0000.0"]
GPS = b"""$GNRMC,235959.50,A,6325.1800,N,01021.4200,E,1.2,80.0,311225,,,A*00
$GNGGA,235959.50,6325.1800,N,01021.4200,E,1,10,1.0,150.0,M,40.0,M,,*00
$GNGST,235959.50,1.0,1.0,1.0,0.0,1.5,2.0,3.0*00
$GNZDA,000000.50,01,01,2026,00,00*00
$GNGNS,000000.50,6325.1801,N,01021.4201,E,RA,10,1.0,150.0,40.0,,,V*00
$GPGLL,6325.1802,N,01021.4202,E,000001.50,A,A*00
"""
COMPASS = b"""$HCXDR,A,2.0,D,PTCH,A,-3.0,D,ROLL*00
$HCHDG,98.3,1.0,E,4.5,W*00
$HCHDM,98.3,M*00
$GPHDT,101.0,T*00
$GPTHS,101.0,A*00
$PASHR,120000.00,101.0,T,1.0,2.0,0.0,0.1,0.1,0.1,1,1*00
$PTNTHTM,14.5,N,1.0,N,2.0,N,60.0,2500*00
"""
IMU = b"time_s,gx_dps,gy_dps,gz_dps,ax_g,ay_g,az_g,mx_ut,my_ut,mz_ut\n" + b"".join(
    b"0.0%d,0.1,0.2,3.0,0.0,0.1,1.0,2.0,13.0,-50.0\n" % row for row in range(6)
)


def seeds(_):
    return [GPS, COMPASS, IMU, GPS + IMU]


def changed(data, chance):
    choices = [
        (rb"(?<=[,\n])[^,*\n$]*", chance.choice(FIELDS)),
        (rb"(?<=,)[^,*\n]*", chance.choice(FIELDS + WORDS)),
        (rb"(?<=\$..)\w+|[a-z_]+", chance.choice(WORDS)),
        (rb",[^,*\n]*", chance.choice([b"", b"\0\0"])),
        (rb",[^*\n]*", b""),
    ]
    return replaced(data, chance, choices + line_changes(data, chance))


def exercise(data, folder):
    summed = re.sub(rb"\$([^$*\n]*)\*\w\w", lambda found: b"$%s*%02X" % (found[1], checksum(found[1])), data)
    (folder / "sensors.log").write_bytes(summed)
    try:
        readings = read_log(folder / "sensors.log").readings
    except InputError:
        return
    for reading in readings:
        assert all(map(math.isfinite, floats_in(dataclasses.astuple(reading)))), reading
        assert not isinstance(reading, Fix) or (abs(reading.lat) <= 90 and abs(reading.lon) <= 180), reading


def floats_in(value):
    if isinstance(value, tuple):
        return [number for item in value for number in floats_in(item)]
    return [value] if isinstance(value, float) else []
