"""Reads and writes the PNG files of picture checks."""

import struct
import zlib


def paeth(left, above, corner):
    return min((left, above, corner), key=lambda value: abs(left + above - corner - value))


PREDICTORS = {
    1: lambda left, above, corner: left,
    2: lambda left, above, corner: above,
    3: lambda left, above, corner: (left + above) // 2,
    4: paeth,
}


class Picture:
    """An 8-bit RGB file, such as a screenshot."""

    def __init__(self, path):
        data, offset, packed = path.read_bytes(), 8, b""
        while offset < len(data):
            size, kind = struct.unpack_from(">I4s", data, offset)
            packed += data[offset + 8:offset + 8 + size] if kind == b"IDAT" else b""
            offset += size + 12
        self.width, self.height = struct.unpack_from(">II", data, 16)
        raw, stride = zlib.decompress(packed), 3 * self.width + 1
        self._rows, above = [], bytes(stride + 2)
        for start in range(0, len(raw), stride):
            row = bytearray(3) + raw[start + 1:start + stride]
            predict = PREDICTORS.get(raw[start])
            for i in range(3, len(row) if predict else 0):
                row[i] = (row[i] + predict(row[i - 3], above[i], above[i - 3])) & 255
            self._rows.append(row[3:])
            above = row

    def __getitem__(self, point):
        x, y = int(point[0]), int(point[1])
        return tuple(self._rows[y][3 * x:3 * x + 3])

    def find(self, matches):
        """The centres of the pixels whose red, green and blue satisfy a test."""
        return [(x + 0.5, y + 0.5) for y in range(self.height) for x in range(self.width) if matches(*self[x, y])]


def encode_png(rows):
    """Rows of (r, g, b, a) as a file."""
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    raw = b"".join(bytes([0, *(part for pixel in row for part in pixel)]) for row in rows)
    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(raw)) + chunk(b"IEND", b"")
