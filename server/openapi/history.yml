# History
paths:
  /projects/{project}/history:
    get:
      operationId: showHistory
      tags: [history]
      summary: A series along a branch; `environment=*` gives every environment's points
      parameters:
        - {name: limit, in: query, description: Only so many of the newest points, schema: {type: integer}}
      responses:
        200:
          description: Its points and changes, oldest first
          content:
            application/json:
              schema:
                required: [points, changes]
                properties:
                  benchmark: {type: string}
                  metric: {type: string}
                  unit: {type: string}
                  better: {enum: [lower, higher]}
                  branch: {type: [string, 'null']}
                  environments: {type: array, items: {type: string}}
                  points: {type: array, items: {$ref: '#/components/schemas/Point'}}
                  changes: {type: array, items: {$ref: '#/components/schemas/Move'}}

  /revisions/{revision}/history:
    get:
      operationId: showRevisionHistory
      tags: [history]
      summary: The recent values of a report's rows, up to its base
      responses:
        200:
          description: For each row that has any, a value or null for each commit
          content:
            application/json:
              schema:
                required: [commits, series]
                properties:
                  commits: {type: array, items: {type: string}}
                  series:
                    type: array
                    items:
                      properties:
                        benchmark: {type: string}
                        metric: {type: string}
                        values: {type: array, items: {type: [number, 'null']}}

  /projects/{project}/branches:
    get:
      operationId: listBranches
      tags: [history]
      summary: List the branches that have a history
      responses:
        200:
          description: The default one first
          content:
            application/json:
              schema:
                required: [branches]
                properties:
                  error: {type: [string, 'null'], description: Why the last fetch failed}
                  branches:
                    type: array
                    items:
                      properties:
                        name: {type: [string, 'null']}
                        default: {type: boolean}
                        followed: {type: boolean}
                        tip: {type: [string, 'null']}
                        error: {type: [string, 'null']}

  /projects/{project}/fetch:
    post:
      operationId: fetchBranches
      tags: [history]
      summary: Have the followed branches fetched now, as after a push
      responses:
        204: {$ref: '#/components/responses/Done'}

  /projects/{project}/commits:
    get:
      operationId: listCommits
      tags: [history]
      summary: List a branch's commits; `branch=*` gives all that are known
      responses:
        200:
          description: A page, newest first
          content:
            application/json:
              schema:
                required: [commits, next]
                properties:
                  commits: {type: array, items: {$ref: '#/components/schemas/Commit'}}
                  next: {$ref: '#/components/schemas/Next'}

  /projects/{project}/commits/{commit}:
    get:
      operationId: showCommit
      tags: [history]
      summary: Show a commit
      parameters:
        - {name: commit, in: path, required: true, description: 7 or more digits, schema: {type: string}}
      responses:
        200:
          description: The commit
          content: {application/json: {schema: {$ref: '#/components/schemas/Commit'}}}

  /projects/{project}/backfill:
    post:
      operationId: backfill
      tags: [history]
      summary: Measure commits spread over a branch's past; 503 until it has been fetched
      requestBody:
        required: true
        content:
          application/json:
            schema:
              properties:
                branch: {type: [string, 'null']}
                count: {type: [integer, 'null'], default: 20, maximum: 10000}
                since: {type: [string, 'null'], description: Only from this commit on}
                last: {type: [integer, 'null'], description: Only among so many of the newest}
      responses:
        202:
          description: Among how many commits it chose, and how many it queued
          content:
            application/json:
              schema: {properties: {commits: {type: integer}, queued: {type: integer}}}

  /projects/{project}/changes:
    get:
      operationId: listChanges
      tags: [history]
      summary: List a branch's steps and drifts; `wait` holds the reply while `pending`
      responses:
        200:
          description: Those of a page of commits, newest first
          content:
            application/json:
              schema:
                required: [changes, next, pending]
                properties:
                  changes: {type: array, items: {$ref: '#/components/schemas/Change'}}
                  next: {$ref: '#/components/schemas/Next'}
                  pending: {type: boolean, description: Some results are yet to be looked at}

  /projects/{project}/changes.atom:
    get:
      operationId: showChangeFeed
      tags: [history]
      summary: The latest changes as a feed
      responses:
        200:
          description: Atom
          content: {application/atom+xml: {schema: {type: string}}}

  /projects/{project}/badge.svg:
    get:
      operationId: showBadge
      tags: [history]
      summary: A badge of the last change, or of a benchmark's latest value
      responses:
        200:
          description: SVG
          content: {image/svg+xml: {schema: {type: string}}}

components:
  schemas:
    Point:
      type: object
      required: [commit, value, environment, position, time]
      properties:
        commit: {type: string}
        value: {type: number}
        environment: {type: string}
        position: {type: integer, description: Grows along the branch}
        time: {type: integer, description: In seconds since 1970}
        redefined: {type: boolean, description: Its definition differs from the last point's}

    Move:
      type: object
      description: How one series changed
      required: [before, after, percent, status]
      properties:
        benchmark: {type: string}
        metric: {type: string}
        unit: {type: string}
        better: {enum: [lower, higher]}
        kind: {enum: [step, drift]}
        commit: {type: string}
        position: {type: integer}
        since: {type: string}
        environment: {type: string}
        before: {type: number}
        after: {type: number}
        percent: {type: [number, 'null'], description: Null from zero}
        status: {enum: [regressed, improved]}

    Commit:
      type: object
      required: [commit, time]
      properties:
        id: {type: integer, description: Only in lists}
        position: {type: [integer, 'null'], description: Only in lists}
        commit: {type: string}
        tree: {$ref: '#/components/schemas/HashOrNull'}
        parent: {type: [string, 'null']}
        depth: {type: [integer, 'null']}
        title: {type: [string, 'null']}
        author: {type: [string, 'null']}
        time: {$ref: '#/components/schemas/Time'}
        state: {enum: [queued, measured, failed, null]}
        error: {type: [string, 'null'], description: What failed when it was measured}
        review: {type: [string, 'null']}
        revision: {type: [integer, 'null'], description: Weighs it against its parent}
        environments: {type: array, items: {type: string}}
        runs:
          type: array
          description: Each set of results that it has, the one last used first
          items:
            required: [environment, base]
            properties:
              environment: {type: string}
              base:
                type: [string, 'null']
                description: Of uploads for a review. The commit itself for those only kept off the branches

    Change:
      type: object
      required: [kind, commit, since, environment, status, count, rows]
      properties:
        id: {type: integer}
        kind: {enum: [step, drift]}
        commit: {$ref: '#/components/schemas/Commit'}
        position: {type: integer}
        since: {type: string, description: It happened after this commit}
        environment: {type: string}
        suspects: {type: integer, description: How many commits may have made it}
        bisecting: {type: boolean}
        revision: {type: [integer, 'null'], description: Its report has the blame}
        review: {type: [string, 'null']}
        status: {enum: [regressed, improved], description: Of the first row}
        count: {type: integer, description: How many series changed}
        rows: {type: array, items: {$ref: '#/components/schemas/Move'}, description: The worst 20}
