# The queue, the workers, and the routes that workers call
paths:
  /jobs:
    get:
      operationId: listJobs
      tags: [workers]
      summary: List the jobs that have not ended, in the projects that the token may see
      parameters:
        - {name: project, in: query, schema: {type: string}}
        - {name: state, in: query, schema: {enum: [held, queued, running]}}
      responses:
        200:
          description: A page, newest first
          content:
            application/json:
              schema:
                required: [jobs, next]
                properties:
                  jobs: {type: array, items: {$ref: '#/components/schemas/Job'}}
                  next: {$ref: '#/components/schemas/Next'}

  /workers:
    get:
      operationId: listWorkers
      tags: [workers]
      summary: List the workers of the last minute that may work for the token's projects
      responses:
        200:
          description: A page, newest first
          content:
            application/json:
              schema:
                required: [workers, next]
                properties:
                  workers: {type: array, items: {$ref: '#/components/schemas/Worker'}}
                  next: {$ref: '#/components/schemas/Next'}

  /workers/{worker}:
    delete:
      operationId: removeWorker
      tags: [workers]
      summary: Say that this token's worker of that name has stopped
      responses:
        204: {$ref: '#/components/responses/Done'}

  /leases/{lease}:
    put:
      operationId: takeJob
      tags: [workers]
      summary: Take a job, under a random UUID that makes the request safe to repeat
      parameters:
        - {name: worker, in: query, description: The worker's name, schema: {type: string}}
        - {name: labels, in: query, description: Separated by commas, schema: {type: string}}
        - name: environments
          in: query
          description: Those that it measures in, separated by commas; a job may ask for one as a label
          schema: {type: string}
      responses:
        200:
          description: The job
          content: {application/json: {schema: {$ref: '#/components/schemas/LeasedJob'}}}
        204: {description: None came}
    delete:
      operationId: giveJobBack
      tags: [workers]
      summary: Give the job back, if it has not ended
      responses:
        204: {$ref: '#/components/responses/Done'}

  /leases/{lease}/renewal:
    put:
      operationId: renewLease
      tags: [workers]
      summary: Renew the lease; a held reply comes early, as a 409, if the job is taken away
      parameters:
        - name: draining
          in: query
          description: The worker will take no other job
          schema: {type: boolean}
      responses:
        204: {$ref: '#/components/responses/Done'}

  /leases/{lease}/patch:
    get:
      operationId: showLeasedPatch
      tags: [workers]
      summary: The patch, for a job with no head
      responses:
        200:
          description: As it was sent
          content: {text/x-diff: {schema: {type: string}}}

  /leases/{lease}/sides:
    put:
      operationId: setSides
      tags: [workers]
      summary: Say what the revision's two sides are
      requestBody:
        required: true
        content:
          application/json:
            schema:
              required: [base_commit, base_tree, head_tree]
              properties:
                base_commit: {$ref: '#/components/schemas/Hash'}
                base_tree: {$ref: '#/components/schemas/Hash'}
                head_commit: {$ref: '#/components/schemas/HashOrNull'}
                head_tree: {$ref: '#/components/schemas/Hash'}
                title: {type: [string, 'null']}
      responses:
        204: {$ref: '#/components/responses/Done'}

  /leases/{lease}/progress:
    put:
      operationId: setProgress
      tags: [workers]
      summary: Say what the job is doing
      requestBody:
        required: true
        content:
          application/json:
            schema: {required: [progress], properties: {progress: {type: string}}}
      responses:
        204: {$ref: '#/components/responses/Done'}

  /leases/{lease}/results/{key}:
    get:
      operationId: findResult
      tags: [workers]
      summary: The project's reusable result with that key
      responses:
        200:
          description: As it was stored
          content: {application/json: {schema: {$ref: '#/components/schemas/WorkerResult'}}}
    put:
      operationId: keepResult
      tags: [workers]
      summary: Store a result, even if the job has been canceled
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/WorkerResult'}}}
      responses:
        204: {$ref: '#/components/responses/Done'}

  /leases/{lease}/outcome:
    put:
      operationId: endJob
      tags: [workers]
      summary: End the job
      requestBody:
        required: true
        content:
          application/json:
            schema:
              description: One of these, or what a job of another kind makes
              additionalProperties: true
              properties:
                report: {$ref: '#/components/schemas/Report'}
                plan: {type: array, description: 'The parts to queue, with `sides`'}
                refusal: {type: string, description: What is wrong with the input}
                failure: {type: string, description: How the machine let the job down}
                outage:
                  type: string
                  description: >
                    Why a repository that used to answer is out of reach. The job goes back to the
                    queue with a delay, and the lease is lost
      responses:
        204: {$ref: '#/components/responses/Done'}

components:
  schemas:
    Labels:
      type: array
      maxItems: 32
      items: {type: string, pattern: '^[A-Za-z0-9][A-Za-z0-9._=-]{0,63}$'}

    Job:
      type: object
      required: [id, project, kind, state, priority, labels]
      properties:
        id: {type: integer}
        project: {type: string}
        kind: {type: string, examples: [revision, part]}
        key: {type: [string, 'null'], description: 'What it is about, such as a commit'}
        revision: {type: [integer, 'null']}
        review: {type: [string, 'null']}
        title: {type: [string, 'null']}
        state: {enum: [held, queued, running]}
        priority: {enum: [review, history, backfill]}
        labels: {$ref: '#/components/schemas/Labels', description: What its worker must have}
        worker: {type: [string, 'null'], description: Null too without a token for the project}
        progress: {type: [string, 'null'], description: 'While queued, why it cannot start'}
        created_at: {$ref: '#/components/schemas/Time'}
        started_at: {$ref: '#/components/schemas/TimeOrNull'}

    Worker:
      type: object
      required: [id, name, labels, state]
      properties:
        id: {type: integer}
        name: {type: string}
        labels: {$ref: '#/components/schemas/Labels'}
        project: {type: [string, 'null'], description: The only one that its token is for}
        state: {enum: [idle, busy, draining]}
        job: {type: [integer, 'null'], description: Null too if it is another project's}
        seen_at: {$ref: '#/components/schemas/Time'}

    LeasedJob:
      type: object
      required: [job, kind, details, project, repository, lease_seconds]
      additionalProperties: true
      properties:
        job: {type: integer}
        kind: {type: string}
        details: {type: object, description: For its kind}
        revision: {type: [integer, 'null']}
        review: {type: [string, 'null']}
        base: {type: [string, 'null']}
        head: {type: [string, 'null']}
        ref: {type: [string, 'null'], description: Where the review system keeps the head}
        stack: {type: [object, 'null'], description: The patches that make an unpushed base}
        approved: {type: [boolean, 'null'], description: A maintainer wrote it or asked for it}
        project: {type: string}
        project_identity: {type: string, description: Names the project's caches}
        repository: {type: string}
        credentials: {type: [object, 'null'], description: For fetching}
        trusted_branches: {type: array, items: {type: string}}
        private_paths:
          type: array
          description: Other projects' local repositories, which its submodules may not name
          items: {type: string}
        recipe: {type: [string, 'null']}
        reached: {type: [string, 'null'], description: The project's address when it was last fetched}
        lease_seconds: {type: integer}

    WorkerResult:
      type: object
      description: The samples of one benchmark on one tree in one environment
      required: [key, tree, environment, benchmark, reusable, samples]
      additionalProperties: true
      properties:
        key: {type: string}
        tree: {$ref: '#/components/schemas/Hash'}
        environment: {type: string}
        benchmark: {type: string}
        reusable: {type: boolean}
        borrows_recipe: {type: boolean, description: By the other side's tare.yml; for reuse only}
        samples: {type: object, additionalProperties: {type: array, items: {type: number}}}
