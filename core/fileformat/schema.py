"""The JSON Schema of a file. Run this module to print resources/network.schema.json anew."""

import json
from typing import Any

import msgspec

from neurodraw.core.fileformat.keys import REMARK_KEYS, File
from neurodraw.core.network.activations import ACTIVATIONS


def schema() -> dict[str, Any]:
    content = msgspec.json.schema(File)
    for definition in content["$defs"].values():
        definition |= {"additionalProperties": False, "patternProperties": {REMARK_KEYS: {}}}
    content["$defs"]["Neuron"]["properties"]["activation"] = {"enum": [*ACTIVATIONS, None], "default": None}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **content}


if __name__ == "__main__":
    print(json.dumps(schema(), indent=2))
