# Tokens and sessions
paths:
  /tokens:
    get:
      operationId: listTokens
      tags: [tokens]
      summary: List the tokens that have not been revoked
      description: An administrator of one project sees only that project's.
      parameters:
        - {name: project, in: query, description: Only this project's, schema: {type: string}}
      responses:
        200:
          description: A page, newest first
          content:
            application/json:
              schema:
                required: [tokens, next]
                properties:
                  tokens: {type: array, items: {$ref: '#/components/schemas/Token'}}
                  next: {$ref: '#/components/schemas/Next'}
    post:
      operationId: addToken
      tags: [tokens]
      summary: Make a token
      requestBody:
        required: true
        content:
          application/json:
            schema:
              required: [role]
              properties:
                role: {$ref: '#/components/schemas/Role'}
                name: {type: [string, 'null']}
                project: {type: [string, 'null'], description: By default the caller's own scope}
                expires_in_days: {type: [number, 'null'], exclusiveMinimum: 0, maximum: 36500}
                expires_at: {$ref: '#/components/schemas/TimeOrNull'}
      responses:
        201:
          description: The token, with its secret
          content: {application/json: {schema: {$ref: '#/components/schemas/Token'}}}

  /tokens/{token}:
    delete:
      operationId: revokeToken
      tags: [tokens]
      summary: Revoke a token, which ends its sessions too
      parameters:
        - {name: token, in: path, required: true, description: Its id, schema: {type: integer}}
      responses:
        204: {$ref: '#/components/responses/Done'}

  /session:
    get:
      operationId: showSession
      tags: [tokens]
      summary: What the request's token or cookie may do
      responses:
        200: {$ref: '#/components/responses/Session'}
    post:
      operationId: signIn
      tags: [tokens]
      summary: Set a cookie that stands for a token, for 30 days
      parameters:
        - {name: X-Tare-Page, in: header, required: true, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              minProperties: 1
              maxProperties: 1
              properties:
                token: {type: string}
                code: {type: string, description: From the link that `tare serve` printed}
      responses:
        200: {$ref: '#/components/responses/Session'}
    delete:
      operationId: signOut
      tags: [tokens]
      summary: End the cookie's session
      responses:
        204: {$ref: '#/components/responses/Done'}

components:
  responses:
    Session:
      description: All null for a stranger
      content:
        application/json:
          schema:
            required: [role, project, name]
            properties:
              role: {anyOf: [{$ref: '#/components/schemas/Role'}, {type: 'null'}]}
              project: {type: [string, 'null']}
              name: {type: [string, 'null']}

  schemas:
    Role: {enum: [admin, submitter, worker, reader]}

    Token:
      type: object
      required: [id, name, role, project, created_at, expires_at]
      properties:
        id: {type: integer}
        name: {type: [string, 'null']}
        role: {$ref: '#/components/schemas/Role'}
        project: {type: [string, 'null'], description: Null for every project}
        created_at: {$ref: '#/components/schemas/Time'}
        expires_at: {$ref: '#/components/schemas/TimeOrNull'}
        token: {type: string, description: The secret; shown only when it is made}
