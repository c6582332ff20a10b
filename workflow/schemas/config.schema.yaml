$schema: https://json-schema.org/draft/2020-12/schema
description: The settings of the workflow. Their defaults are in config.yaml.
type: object
additionalProperties: false
properties:
  thesauri:
    type: array
    items:
      type: [string, object]
      additionalProperties: false
      properties:
        name: {$ref: "#/$defs/name"}
        path: {type: string}
        build: {type: [string, array], items: {type: string}, minItems: 1}
        build_settings: {type: object, additionalProperties: {type: [number, string, array, "null"]}}
        frequencies: {type: [string, "null"]}
        isa: {type: [string, "null"]}
  shard_mb: {type: number, exclusiveMinimum: 0}
  temp_dir: {type: [string, "null"]}
  thresholds: {type: array, items: {type: integer, minimum: 0, maximum: 9223372036854775807}, minItems: 1, uniqueItems: true}
  methods: {type: array, items: {$ref: "#/$defs/name"}, uniqueItems: true}
  extra_cells:
    type: array
    items:
      type: object
      additionalProperties: false
      required: [method]
      properties:
        method: {$ref: "#/$defs/name"}
        thesaurus: {$ref: "#/$defs/name"}
        threshold: {type: integer, minimum: 0, maximum: 9223372036854775807}
  method_settings:
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties:
      type: object
      properties:
        algorithm: {type: string}
        function: {$ref: "#/$defs/function"}
      # Each algorithm checks its own settings.
      additionalProperties: {type: [number, boolean, "null", string, array, object]}
  measures:
    type: object
    propertyNames:
      description: a name of letters, digits, - and _ that starts with a letter
      pattern: "^[A-Za-z][A-Za-z0-9_-]*$"
    additionalProperties:
      type: object
      additionalProperties: false
      required: [function]
      properties:
        function: {$ref: "#/$defs/function"}
        better: {enum: [higher, lower]}
        note: {type: string}
  backend: {enum: [compiled, reference]}
  seeds: {type: array, items: {type: integer, minimum: 0, maximum: 9223372036854775807}, minItems: 1, uniqueItems: true}
  frequencies: {type: [string, "null"]}
  isa: {type: [string, "null"]}
  labels:
    type: object
    additionalProperties: false
    properties:
      wordnet: {enum: [direct, ancestors]}
      isa: {enum: [plain, counts, tfidf, counts-tfidf]}
  hypernyms: {enum: [isa, wordnet]}
  domains: {type: string}
  annotations: {type: string}
  latex_columns: {type: integer, enum: [1, 2]}
  imported:
    type: array
    items:
      type: [string, object]
      additionalProperties: false
      required: [path]
      properties:
        name: {$ref: "#/$defs/name"}
        path: {type: string}
        isa: {type: [string, "null"]}
  published:
    type: object
    additionalProperties: false
    properties:
      folder: {type: [string, "null"]}
  categorization:
    type: object
    additionalProperties: false
    properties:
      topics: {type: [string, "null"]}
      classes: {type: [string, "null"]}
      texts: {type: [string, "null"]}
  documents:
    type: object
    additionalProperties: false
    properties:
      path: {type: [string, "null"]}
      column: {type: [string, "null"], minLength: 1}
      classes: {type: [string, "null"], minLength: 1}
      encoding: {type: string, minLength: 1}
      topics: {type: array, uniqueItems: true, items: {type: integer, minimum: 2, maximum: 500}}
      seeds: {type: array, minItems: 1, uniqueItems: true, items: {type: integer, minimum: 0, maximum: 2147483647}}
  wsi:
    type: object
    additionalProperties: false
    properties:
      folder: {type: [string, "null"]}
      encoder: {type: [string, "null"], minLength: 1}
      words: {type: [array, "null"], items: {type: string}, minItems: 1}
      topics: {type: array, items: {type: integer, minimum: 2, maximum: 1000}, minItems: 1, uniqueItems: true}
$defs:
  function:
    description: FILE.py:FUNCTION or MODULE:FUNCTION
    type: string
    pattern: '^.+:\w+$'
  name:
    description: a name of letters, digits, - and _
    type: string
    pattern: "^[A-Za-z0-9][A-Za-z0-9_-]*$"
