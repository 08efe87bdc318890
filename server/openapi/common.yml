# What every area shares. document.h says what is added to each operation.
openapi: 3.1.0
info:
  title: tare
  version: '1'
  summary: A benchmark service for code review
  description: >-
    Each operation's `security` lists the roles that may call it. A private project is the same 404
    as one that does not exist, to all who may not see it. Unknown parameters and fields are refused.
servers:
  - url: /api/v1

paths:
  /healthz:
    servers: [{url: /}]
    get:
      operationId: showHealth
      tags: [service]
      summary: Whether the server is ready
      responses:
        200:
          description: It is
          content: {application/json: {schema: {properties: {status: {type: string}}}}}

  /metrics:
    servers: [{url: /}]
    get:
      operationId: showMetrics
      tags: [service]
      summary: Metrics of this server, and of the projects that the token may see
      responses:
        200:
          description: In Prometheus's text format
          content: {text/plain: {schema: {type: string}}}

  /openapi.json:
    get:
      operationId: showDescription
      tags: [service]
      summary: This document
      responses:
        200:
          description: OpenAPI 3.1
          content: {application/json: {schema: {type: object}}}

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: From `tare token create` or `POST /tokens`.}
    session:
      type: apiKey
      in: cookie
      name: tare_session
      description: >-
        From `POST /session`, and good wherever its token is. With any method but GET, the request
        needs an `X-Tare-Page` header too.

  parameters:
    project:
      {name: project, in: path, required: true, description: Its name, schema: {type: string}}
    revision:
      {name: revision, in: path, required: true, description: Its id, schema: {type: integer}}
    cursor:
      name: cursor
      in: query
      description: The `next` of the page before
      schema: {type: string}
    limit:
      name: limit
      in: query
      description: The size of a page; more than 1,000 counts as 1,000
      schema: {type: integer, minimum: 1, default: 100}
    wait:
      name: wait
      in: query
      description: For how many seconds the reply may be held; more than 3,600 counts as 3,600
      schema: {type: integer, minimum: 0, default: 0}
    If-None-Match:
      name: If-None-Match
      in: header
      description: The `ETag` of an earlier reply
      schema: {type: string}
    Idempotency-Key:
      name: Idempotency-Key
      in: header
      description: For 24 hours, the same request with the same key gets the first reply again
      schema: {type: string, minLength: 1, maxLength: 255}

  responses:
    Done:
      description: Done
    NotModified:
      description: The reply with that `ETag` still holds
    Problem:
      description: Refused or failed, and nothing was changed
      content:
        application/problem+json:
          schema:
            type: object
            required: [type, title, status, detail]
            properties:
              type: {type: string}
              title: {type: string}
              status: {type: integer}
              detail: {type: string, description: The cause}

  schemas:
    Next: {type: [string, 'null'], description: The next page's `cursor`; null on the last}
    Time: {type: string, format: date-time}
    TimeOrNull: {type: [string, 'null'], format: date-time}
    Hash: {type: string, pattern: '^([0-9a-f]{40}|[0-9a-f]{64})$'}
    HashOrNull: {type: [string, 'null'], pattern: '^([0-9a-f]{40}|[0-9a-f]{64})$'}
