"""Checking a config against its schema, with one plain line for a fault."""

from typing import Any

import jsonschema
import yaml

from structured_topics.bundle import bundled
from structured_topics.errors import InputError
from structured_topics.settings import literal, unknown


def checked(config: dict[str, Any]) -> dict[str, Any]:
    schema = yaml.safe_load(bundled("workflow/schemas/config.schema.yaml").read_bytes())
    config = _typed(config, schema)
    error = next(jsonschema.Draft202012Validator(schema).iter_errors(config), None)
    if error:
        raise config_error(".".join(map(str, error.absolute_path)), _cause(error))
    return config


def config_error(setting: str, cause: str) -> InputError:
    return InputError(f"config, {setting}: {cause}" if setting else f"config: {cause}")


def _cause(error: jsonschema.ValidationError) -> str:
    if error.validator == "additionalProperties":
        known = error.schema["properties"]
        return unknown("setting", next(str(key) for key in error.instance if key not in known), known)
    if error.validator == "pattern":
        return f"{error.instance!r} is not {error.schema['description']}"
    if error.validator == "type" and error.validator_value == "array":
        return f"write a list, such as [{'' if error.instance is None else error.instance}]"
    return error.message


def _typed(value: Any, schema: Any) -> Any:
    """Settings from the command line arrive as text. Give them the type that the schema asks for."""
    if not isinstance(schema, dict):
        return value
    if isinstance(value, dict):
        others = schema.get("additionalProperties")
        return {
            key: _typed(item, schema.get("properties", {}).get(key, others)) for key, item in value.items()
        }
    if isinstance(value, list):
        return [_typed(item, schema.get("items")) for item in value]
    types = schema.get("type", "")
    if isinstance(value, str) and ("integer" in types or "number" in types or value == "null"):
        return literal(value)
    return value
