"""Icons, examples, lessons, translations and the file format's schema."""

from pathlib import Path

ROOT = Path(__file__).parent
