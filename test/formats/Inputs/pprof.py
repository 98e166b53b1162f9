"""pprof.py [LOCATION]: writes a profile with the freedoms that the format allows."""

import sys


def varint(number: int) -> bytes:
    number %= 1 << 64
    if number < 128:
        return bytes([number])
    return bytes([number & 127 | 128]) + varint(number >> 7)


def message(*fields: tuple[int, int | bytes]) -> bytes:
    return b"".join(
        varint(tag << 3) + varint(value)
        if isinstance(value, int)
        else varint(tag << 3 | 2) + varint(len(value)) + value
        for tag, value in fields
    )


STRINGS = ["", "wait", "milliseconds", "objects", "count", "main", "outer", "inner"]
STRINGS += ["malloc(unsigned long)", "malloc", "/lib/libz.so"]
s = STRINGS.index
leaf = int(sys.argv[1]) if len(sys.argv) > 1 else 700

sys.stdout.buffer.write(
    message(
        (2, message((1, varint(900) + varint(700) + varint(50)), (2, b"\x02\x05"))),
        (2, message((1, leaf), (1, 50), (2, 1), (2, -3), (99, b"unknown"))),
        (2, message((1, 8), (1, 50), (2, 4), (2, 0), (3, message((1, 1), (2, 3))))),
        (1, message((1, s("wait")), (2, s("milliseconds")))),
        (1, message((1, s("objects")), (2, s("count")))),
        (3, message((1, 3), (2, 0x7000), (4, 0x1000), (5, s("/lib/libz.so")))),
        (4, message((1, 50), (4, message((1, 11))))),
        (4, message((4, message((1, 13))), (4, message((1, 12))), (1, 700))),
        (4, message((1, 900), (4, message((1, 14))))),
        (4, message((1, 8), (2, 3), (3, 0x7010))),
        *((5, message((1, 11 + i), (2, s("main") + i))) for i in range(4)),
        (7, s("malloc")),
        (12, 1000),
        *((6, text.encode()) for text in STRINGS),
    )
)
