# Logs
paths:
  /revisions/{revision}/log:
    get:
      operationId: showLog
      tags: [revisions]
      summary: What its builds and benchmarks printed, while it runs and afterwards
      description: A wait ends with the next chunk or, for `text`, with the revision.
      parameters:
        - name: after
          in: query
          description: Only the chunks after this one
          schema: {type: integer, minimum: 0, default: 0}
        - {name: format, in: query, schema: {enum: [json, text], default: json}}
      responses:
        200:
          description: Up to 500 chunks, or all the text
          content:
            text/plain: {schema: {type: string}}
            application/json:
              schema:
                required: [chunks, after, ended, expired]
                properties:
                  chunks: {type: array, items: {$ref: '#/components/schemas/LogChunk'}}
                  after: {type: integer, description: What to ask with next}
                  ended: {type: boolean, description: No more will come}
                  expired: {type: boolean}

  /leases/{lease}/log/{chunk}:
    put:
      operationId: addToLog
      tags: [workers]
      summary: Add a chunk, named by a random UUID, to the revision's log; 413 once that is full
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/LogChunk'}}}
      responses:
        204: {$ref: '#/components/responses/Done'}

components:
  schemas:
    LogChunk:
      type: object
      required: [step, text]
      properties:
        number: {type: integer, readOnly: true}
        step: {type: string, examples: [building the head]}
        text: {type: string, description: Whole lines}
