# A project's review system, its webhook, and what has been delivered
paths:
  /projects/{project}/review-system:
    get:
      operationId: showReviewSystem
      tags: [review systems]
      summary: Show the project's review system, or wait until its settings are checked
      responses:
        200: {$ref: '#/components/responses/ReviewSystem'}
    put:
      operationId: connectReviewSystem
      tags: [review systems]
      summary: Connect the project to its review system
      description: A secret that is left out is kept, while kind and url stay the same.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              required: [kind, url, repository]
              properties:
                kind: {$ref: '#/components/schemas/ReviewSystemKind'}
                url: {type: string}
                repository: {type: string}
                token: {type: [string, 'null'], writeOnly: true}
                secret: {type: [string, 'null'], writeOnly: true}
                private_key: {type: [string, 'null'], writeOnly: true}
                username: {type: [string, 'null']}
                app_id: {type: [string, integer, 'null']}
                label: {type: [string, 'null']}
                writers: {type: array, items: {type: string}}
                run_for: {$ref: '#/components/schemas/RunFor'}
                quiet: {type: boolean}
                poll_seconds: {type: integer, minimum: 1, maximum: 900}
                create_webhook: {type: boolean}
      responses:
        200: {$ref: '#/components/responses/ReviewSystem'}
    delete:
      operationId: disconnectReviewSystem
      tags: [review systems]
      summary: Cancel the pending statuses, and forget the review system
      responses:
        204: {description: It is disconnected}

  /projects/{project}/webhook:
    post:
      operationId: takeEvent
      tags: [review systems]
      summary: Where the review system sends its events, signed with the secret
      requestBody:
        content: {application/json: {schema: {type: object}}}
      responses:
        200:
          description: The event is genuine
          content:
            application/json:
              schema:
                required: [noted]
                properties:
                  noted: {type: boolean, description: False if it is of no interest}

  /projects/{project}/deliveries:
    get:
      operationId: listDeliveries
      tags: [review systems]
      summary: List the last week's messages to the review system and to hooks
      parameters:
        - name: state
          in: query
          description: '`troubled` picks those whose last attempt failed'
          schema: {enum: [waiting, sending, delivered, failed, troubled]}
      responses:
        200:
          description: A page, newest first
          content:
            application/json:
              schema:
                required: [deliveries, next]
                properties:
                  deliveries: {type: array, items: {$ref: '#/components/schemas/Delivery'}}
                  next: {$ref: '#/components/schemas/Next'}

components:
  responses:
    ReviewSystem:
      description: The review system, without its secrets
      content: {application/json: {schema: {$ref: '#/components/schemas/ReviewSystem'}}}

  schemas:
    ReviewSystemKind: {enum: [github, gitlab, gitea, gerrit, phabricator]}
    RunFor: {enum: [writers, everyone, nobody], description: Whose revisions need no approval}

    ReviewSystem:
      type: object
      required: [kind, url, repository, state]
      properties:
        kind: {$ref: '#/components/schemas/ReviewSystemKind'}
        url: {type: string}
        repository: {type: string}
        username: {type: [string, 'null']}
        app_id: {type: [string, integer, 'null']}
        label: {type: string}
        writers: {type: array, items: {type: string}}
        run_for: {$ref: '#/components/schemas/RunFor'}
        quiet: {type: boolean}
        poll_seconds: {type: integer}
        has_secret: {type: boolean}
        webhook_url: {type: string}
        state: {enum: [checking, connected, failed]}
        problem: {type: [string, 'null']}
        account: {type: [string, 'null'], description: Who tare posts as}
        webhook: {enum: [created, manual, null]}
        warnings: {type: array, items: {type: string}}

    Delivery:
      type: object
      required: [id, kind, subject, state, attempts, error]
      properties:
        id: {type: integer}
        kind: {type: string}
        subject: {type: string}
        state: {enum: [waiting, sending, delivered, failed]}
        attempts: {type: integer}
        error: {type: [string, 'null']}
        created_at: {$ref: '#/components/schemas/Time'}
        due_at: {$ref: '#/components/schemas/Time'}
        ended_at: {$ref: '#/components/schemas/TimeOrNull'}
