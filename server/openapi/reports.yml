# Reports
paths:
  /revisions/{revision}/report:
    get:
      operationId: showReport
      tags: [reports]
      summary: A revision's report; 409 unless its state is `done`
      responses:
        200: {$ref: '#/components/responses/Report'}

components:
  parameters:
    format:
      name: format
      in: query
      description: How to render the report
      schema: {enum: [json, markdown, text, junit, csv], default: json}

  responses:
    Report:
      description: The report
      content:
        application/json: {schema: {$ref: '#/components/schemas/Report'}}
        text/markdown: {schema: {type: string}}
        text/plain: {schema: {type: string}}
        application/xml: {schema: {type: string, description: JUnit XML}}
        text/csv: {schema: {type: string}}

  schemas:
    Report:
      type: object
      description: docs/reference/report-json.md has the members that explain the rows.
      required: [verdict, rows]
      additionalProperties: true
      properties:
        verdict: {enum: [regressed, inconclusive, improved, unchanged]}
        reason: {type: [string, 'null'], description: Why it is inconclusive}
        base: {$ref: '#/components/schemas/Side'}
        head: {$ref: '#/components/schemas/Side'}
        title: {type: [string, 'null']}
        engine: {type: [string, 'null']}
        environment: {type: [string, 'null']}
        rows: {type: array, items: {$ref: '#/components/schemas/Row'}}
        failures: {type: array, items: {$ref: '#/components/schemas/Failure'}}
        blame: {type: array, items: {$ref: '#/components/schemas/Blame'}}
        expired_at:
          $ref: '#/components/schemas/Time'
          description: When its logs and profiles were removed
        geometric_mean:
          type: [object, 'null']
          description: Over the compared rows that have the worst row's metric; it decides nothing
          properties: {metric: {type: string}, percent: {type: number}, rows: {type: integer}}
        variants:
          type: array
          items:
            properties:
              name: {type: string}
              verdict: {enum: [regressed, inconclusive, improved, unchanged]}
              environment: {type: [string, 'null']}
        skipped_groups: {type: array, items: {type: string}}
        notes: {type: array, items: {type: string}}

    Side:
      type: [object, 'null']
      additionalProperties: true
      properties:
        commit: {type: [string, 'null']}
        tree: {type: [string, 'null']}
        trusted: {type: boolean}
        build_reused: {type: boolean, description: The head has the base's build}
        stages_reused: {type: integer, description: How many of the build's first commands it did not run}

    Row:
      type: object
      required: [benchmark, metric, status]
      additionalProperties: true
      properties:
        reused: {type: boolean, description: The benchmark cannot see the patch and did not run}
        benchmark: {type: string}
        variant: {type: string}
        metric: {type: string}
        unit: {type: string}
        better: {enum: [lower, higher]}
        decides: {type: boolean}
        base: {type: [number, 'null']}
        head: {type: [number, 'null']}
        percent: {type: [number, 'null'], description: Plus means more}
        threshold: {type: [number, 'null'], description: In percent}
        status:
          enum: [regressed, improved, unchanged, added, removed, incomparable, noisy, failed]
        reason: {type: [string, 'null']}

    Failure:
      type: object
      properties:
        side: {type: [string, 'null']}
        variant: {type: string}
        benchmark: {type: [string, 'null'], description: Null for a build}
        reason: {type: string}
        log: {type: [string, 'null'], description: The end of the output}

    Blame:
      type: object
      description: A line of the patch and its cost; the largest comes first
      additionalProperties: true
      properties:
        benchmark: {type: string}
        function: {type: [string, 'null']}
        file: {type: [string, 'null']}
        line: {type: [integer, 'null']}
        side: {enum: [base, head, null], description: Null where there is no file}
        delta: {type: number}
