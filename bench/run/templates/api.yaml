openapi: 3.0.3
info: { title: Depot, version: "1" }
servers: [{ url: "https://depot.example" }]
security: [{ token: [] }]
components:
  securitySchemes:
    token: { type: http, scheme: bearer }
  schemas:
    Batch:
      type: object
      required: [project, rows]
      properties:
        project: { type: string }
        rows:
          type: array
          items:
            type: object
            required: [title, count, state]
            properties:
              title: { type: string, minLength: 1, maxLength: 256 }
              count: { type: integer, minimum: 0, maximum: 1000000 }
              state: { type: string, enum: [open, closed, archived] }
paths:
  /projects/{project}/records:
    post:
      operationId: storeRecords
      summary: Stores records, and returns them.
      parameters:
        - { name: project, in: path, required: true, schema: { type: string } }
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Batch" }
      responses:
        "200":
          description: The records.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Batch" }
