# Outgoing webhooks
paths:
  /projects/{project}/hooks:
    get:
      operationId: listHooks
      tags: [hooks]
      summary: List the addresses that hear of each report
      responses:
        200:
          description: A page, newest first
          content:
            application/json:
              schema:
                required: [hooks, next]
                properties:
                  hooks: {type: array, items: {$ref: '#/components/schemas/Hook'}}
                  next: {$ref: '#/components/schemas/Next'}
    post:
      operationId: addHook
      tags: [hooks]
      summary: Add one, with a token that is not scoped to a project
      requestBody:
        required: true
        content:
          application/json:
            schema:
              required: [url]
              properties:
                url: {type: string, maxLength: 2048}
                secret: {type: [string, 'null'], description: By default a random one}
      responses:
        201:
          description: The hook
          content: {application/json: {schema: {$ref: '#/components/schemas/Hook'}}}

  /projects/{project}/hooks/{hook}:
    delete:
      operationId: removeHook
      tags: [hooks]
      summary: Remove one; what it has not yet been sent is dropped
      parameters:
        - {name: hook, in: path, required: true, description: Its id, schema: {type: integer}}
      responses:
        204: {$ref: '#/components/responses/Done'}

webhooks:
  report.ready:
    post:
      summary: A revision has its report
      parameters:
        - name: X-Tare-Signature-256
          in: header
          required: true
          description: '`sha256=` and the hexadecimal HMAC-SHA-256 of the body, keyed by the secret'
          schema: {type: string}
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/ReportReady'}}}
      responses:
        2XX: {description: Received}

components:
  schemas:
    Hook:
      type: object
      required: [id, url, created_at]
      properties:
        id: {type: integer}
        url: {type: string}
        created_at: {$ref: '#/components/schemas/Time'}
        secret: {type: string, description: Shown once if the server made it}

    ReportReady:
      type: object
      required: [event, id, sent_at, revision, url, report_url, rows]
      properties:
        event: {const: report.ready}
        id: {type: string, description: The same if it is sent again}
        sent_at: {$ref: '#/components/schemas/Time'}
        revision: {$ref: '#/components/schemas/Revision'}
        url: {type: string, description: The report's page}
        report_url: {type: string}
        rows:
          type: array
          maxItems: 100
          description: Those that are not unchanged, the worst first
          items: {$ref: '#/components/schemas/Row'}
