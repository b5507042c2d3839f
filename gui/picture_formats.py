"""Any painting as the bytes of an SVG, PNG or PDF file."""

import re
from collections.abc import Callable

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

DOTS_AN_INCH = 96
PNG_SCALE = 3
PNG_QUALITY = 80
"""A PNG loses nothing. To Qt this means a quick compression."""
# Qt copies control characters from users' text into an SVG, and then no parser reads it.
_NOT_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")


def picture_bytes(
    suffix: str, size: QSize, paint: Callable[[QPainter], None], png_scale: float = PNG_SCALE
) -> bytes:
    """`suffix` is .svg, .pdf or .png; `paint` draws within `size`, its background included."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    device: QPaintDevice
    if suffix == ".svg":
        device = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        device.setOutputDevice(buffer)
        device.setResolution(DOTS_AN_INCH)
        device.setSize(size)
        device.setViewBox(QRect(0, 0, size.width(), size.height()))
    elif suffix == ".pdf":
        device = QPdfWriter(buffer)
        device.setResolution(DOTS_AN_INCH)
        inches = QSizeF(size) / DOTS_AN_INCH
        device.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
        device.setPageMargins(QMarginsF())
    else:
        width, height = int(size.width() * png_scale), int(size.height() * png_scale)
        device = QImage(width, height, QImage.Format.Format_RGB32)
        device.setDevicePixelRatio(png_scale)
    with QPainter(device) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        paint(painter)
    if isinstance(device, QImage):
        device.save(buffer, "PNG", PNG_QUALITY)  # type: ignore[call-overload]
    content = bytes(buffer.data().data())
    return _NOT_XML.sub(b"", content) if suffix == ".svg" else content
