# Results
paths:
  /projects/{project}/results:
    get:
      operationId: showResults
      tags: [results]
      summary: A commit's medians, in ns and bytes
      parameters:
        - {name: commit, in: query, description: 7 or more digits, schema: {type: string}}
        - {name: revision, in: query, description: Or this revision's head, schema: {type: integer}}
        - {name: base, in: query, description: Those uploaded for a review with this base, schema: {type: string}}
        - {name: samples, in: query, description: Add each row's samples, schema: {type: boolean}}
      responses:
        200:
          description: Those of one environment
          content:
            application/json:
              schema:
                required: [commit, environment, rows]
                properties:
                  commit: {type: [string, 'null'], description: Null for a patch}
                  tree: {$ref: '#/components/schemas/HashOrNull'}
                  environment: {type: string}
                  base: {type: [string, 'null'], description: Null for the commit's own results}
                  imported: {type: boolean}
                  failed: {type: array, items: {type: string}}
                  rows: {type: array, items: {$ref: '#/components/schemas/Result'}}
    post:
      operationId: uploadResults
      tags: [results]
      summary: Upload another tool's result file
      parameters:
        - {name: commit, in: query, required: true, description: What was measured, schema: {type: string}}
        - {name: from, in: query, required: true, description: The file's format, schema: {type: string}}
        - {name: review, in: query, description: Make it a revision of this review, schema: {type: string}}
        - {name: base, in: query, description: The commit that the review is compared with, schema: {type: string}}
        - {name: replace, in: query, description: Replace the commit's samples, schema: {type: boolean}}
        - {name: history, in: query, description: False keeps it off every branch, schema: {type: boolean}}
        - {name: parent, in: query, description: The commit's first parent, schema: {type: string}}
        - {name: after, in: query, description: The commit that it follows in the history, schema: {type: string}}
        - {name: depth, in: query, description: Its number among first parents, schema: {type: integer}}
        - {name: time, in: query, description: Its time, schema: {type: string}}
        - {name: title, in: query, description: Its subject, schema: {type: string}}
        - {name: author, in: query, description: Its author's name, schema: {type: string}}
      requestBody:
        required: true
        content: {'*/*': {schema: {type: string}}}
      responses:
        201:
          description: What was stored
          content:
            application/json:
              schema:
                required: [commit, environment, values, failed, revision, verdict]
                properties:
                  commit: {type: string}
                  environment: {type: string}
                  values: {type: integer}
                  failed: {type: array, items: {type: string}}
                  revision: {type: [integer, 'null']}
                  verdict: {enum: [regressed, inconclusive, improved, unchanged, null]}

  /projects/{project}/compare:
    get:
      operationId: compareResults
      tags: [results]
      summary: A report from the stored results of two commits or revisions
      parameters:
        - {name: base, in: query, description: A commit, schema: {type: string}}
        - {name: head, in: query, description: A commit, schema: {type: string}}
        - {name: base_revision, in: query, description: Or this revision's head, schema: {type: integer}}
        - {name: head_revision, in: query, description: Or this revision's head, schema: {type: integer}}
      responses:
        200: {$ref: '#/components/responses/Report'}

  /projects/{project}/series:
    get:
      operationId: listSeries
      tags: [results]
      summary: Search the benchmarks and their metrics
      parameters:
        - {name: q, in: query, description: Words that the name must all hold, schema: {type: string}}
      responses:
        200:
          description: A page, by name
          content:
            application/json:
              schema:
                required: [series, metrics, total, next]
                properties:
                  series: {type: array, items: {$ref: '#/components/schemas/Series'}}
                  metrics: {type: array, items: {type: string}, description: All that the project has}
                  total: {type: integer, description: How many match}
                  next: {$ref: '#/components/schemas/Next'}
    patch:
      operationId: changeSeries
      tags: [results]
      summary: Set how a series is judged from stored results
      requestBody:
        required: true
        content:
          application/json:
            schema:
              properties:
                better: {enum: [lower, higher]}
                threshold: {type: [number, 'null'], description: In percent}
                decides: {type: [boolean, 'null']}
      responses:
        200:
          description: The series
          content: {application/json: {schema: {$ref: '#/components/schemas/Series'}}}

  /projects/{project}/renames:
    get:
      operationId: listRenames
      tags: [results]
      summary: List former names
      responses:
        200: {$ref: '#/components/responses/Renames'}
    post:
      operationId: addRename
      tags: [results]
      summary: Let a benchmark continue the history of another
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Rename'}}}
      responses:
        200: {$ref: '#/components/responses/Renames'}

components:
  parameters:
    environment:
      {name: environment, in: query, description: By default the one last used, schema: {type: string}}
    branch:
      {name: branch, in: query, description: By default the default branch, schema: {type: string}}
    benchmark:
      {name: benchmark, in: query, description: Its whole name, schema: {type: string}}
    metric:
      {name: metric, in: query, description: Such as wall_time, schema: {type: string}}

  responses:
    Renames:
      description: All of the project's
      content:
        application/json:
          schema:
            required: [renames]
            properties: {renames: {type: array, items: {$ref: '#/components/schemas/Rename'}}}

  schemas:
    Rename:
      type: object
      required: [name]
      properties:
        name: {type: string}
        former: {type: [string, 'null'], description: Null undoes it}

    Result:
      type: object
      required: [benchmark, metric, unit, value]
      properties:
        benchmark: {type: string}
        metric: {type: string}
        unit: {type: string}
        value: {type: number, description: The median}
        better: {enum: [lower, higher]}
        resolution: {type: number, description: The step between values that the tool can print}
        samples: {type: array, items: {type: number}}

    Series:
      type: object
      required: [id, benchmark, metric, unit, better]
      properties:
        id: {type: integer}
        benchmark: {type: string}
        metric: {type: string}
        unit: {type: string}
        better: {enum: [lower, higher]}
        threshold: {type: [number, 'null'], description: Null for the metric's own}
        decides: {type: [boolean, 'null'], description: Null for the metric's own}
        formerly: {type: [string, 'null']}
        latest: {type: [number, 'null']}
        environment: {type: [string, 'null'], description: Of `latest` and `recent`}
        recent: {type: array, items: {type: number}, description: Oldest first}
