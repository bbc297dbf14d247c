openapi: 3.1.0
info: {title: Workshop, version: "1"}
servers: [{url: "https://workshop.example.test"}]
security: [{key: []}]
paths:
  /jobs:
    get:
      operationId: listJobs
      parameters:
        - {name: limit, in: query, schema: {type: integer, default: 20}}
        - {name: since, in: query, schema: {type: string, format: date-time}}
        - {name: tag, in: query, schema: {type: array, items: {type: string}}}
        - {name: "owner[id]", in: query, schema: {type: integer}}
        - {name: after, in: query, schema: {type: number}}
        - {name: filter.job.assignment.previous.workshop.department.responsible.party.owner, in: query, schema: {type: array, items: {type: string}}}
        - {name: X-Trace, in: header, schema: {type: string}}
  /jobs/{id}:
    $ref: paths/job.yaml
  /jobs/{id}/notes:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: addNote
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema: {properties: {text: {type: string}, urgent: {type: boolean, default: true}}}
    put:
      operationId: replaceNotes
      requestBody:
        content:
          application/json:
            schema: {type: array, items: {type: [string, "null"]}}
  /jobs/@all:
    patch: {operationId: editAllJobs}
  /shifts:
    put:
      operationId: setShift
      parameters:
        - {name: version, in: query, required: true, schema: {type: string, default: "7.1"}}
        - {name: ids, in: query, schema: {type: array, items: {type: integer}}}
        - {name: X-Site, in: header, required: true, schema: {type: string, enum: [north, south]}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: [integer, "null"]}
  /ping:
    get: {operationId: ping, security: []}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Key}
  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}}
