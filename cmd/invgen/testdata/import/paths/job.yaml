parameters: [{$ref: "../api.yaml#/components/parameters/id"}]
patch:
  operationId: editJob
  requestBody:
    required: true
    content:
      application/json:
        schema:
          properties:
            id: {type: string, readOnly: true}
            title: {type: string, minLength: 1, default: Untitled}
            state: {type: string, enum: [open, done], default: open}
            due: {type: string, format: date}
            count: {type: integer, default: 1}
            price: {type: number}
            urgent: {type: boolean}
            tags: {type: array, items: {type: string}}
            place: {properties: {room: {type: [string, "null"]}, floor: {type: integer}}}
            labels: {additionalProperties: {type: [string, "null"]}}
            size: {oneOf: [{type: integer}, {type: string}]}
            part: {$ref: "#/x-part"}
            extra: {}
x-part:
  type: object
  properties:
    name: {type: string, default: bolt}
    parts: {type: array, items: {$ref: "#/x-part"}}
