# Reviews and their revisions
paths:
  /projects/{project}/revisions:
    get:
      operationId: listRevisions
      tags: [revisions]
      summary: List revisions
      parameters:
        - {name: review, in: query, description: Only this review's, schema: {type: string}}
        - {name: state, in: query, schema: {$ref: '#/components/schemas/RevisionState'}}
        - {name: verdict, in: query, schema: {enum: [regressed, inconclusive, improved, unchanged]}}
        - name: commit
          in: query
          description: The head commit, by 7 or more digits
          schema: {type: string}
        - name: since
          in: query
          description: Only those submitted from this date or time on
          schema: {type: string}
      responses:
        200:
          description: A page, newest first
          content:
            application/json:
              schema:
                required: [revisions, next]
                properties:
                  revisions: {type: array, items: {$ref: '#/components/schemas/Revision'}}
                  next: {$ref: '#/components/schemas/Next'}
    post:
      operationId: submitRevision
      tags: [revisions]
      summary: Submit a patch, or a commit or ref of the repository
      description: It cancels the review's older revision, if that has not ended.
      parameters:
        - name: review
          in: query
          description: The review's key; by default the patch's trailer, else a new one
          schema: {type: string}
        - name: base
          in: query
          description: What the patch applies to, or the head's target
          schema: {type: string}
        - {name: head, in: query, description: In place of a patch, schema: {type: string}}
        - name: groups
          in: query
          description: The groups of benchmarks to run too, separated by commas
          schema: {type: string}
        - name: former_base
          in: query
          description: A commit of the target from before the head came, for after a fast-forward
          schema: {type: string}
        - name: pushed_at
          in: query
          description: >-
            When the head was pushed. If the review has had another since, this one is weighed
            apart, as the review KEY@SHA, and cancels nothing
          schema: {type: string}
      requestBody:
        content:
          text/x-diff: {schema: {type: string, description: A patch as it was saved}}
          application/json:
            schema:
              properties:
                review: {type: [string, 'null']}
                base: {type: [string, 'null']}
                head: {type: [string, 'null']}
                groups: {type: [array, 'null'], items: {type: string}}
                former_base: {type: [string, 'null']}
                pushed_at: {type: [string, 'null']}
      responses:
        202: {$ref: '#/components/responses/Revision'}

  /revisions/{revision}:
    get:
      operationId: showRevision
      tags: [revisions]
      summary: Show a revision, or wait for its end
      parameters:
        - name: after
          in: query
          description: End the wait as soon as `step` passes this
          schema: {type: integer, minimum: 0}
      responses:
        200: {$ref: '#/components/responses/Revision'}

  /revisions/{revision}/patch:
    get:
      operationId: showPatch
      tags: [revisions]
      summary: The patch as it was sent
      responses:
        200: {$ref: '#/components/responses/Patch'}

  /revisions/{revision}/cancel:
    post:
      operationId: cancelRevision
      tags: [revisions]
      summary: Cancel a revision; 409 if it has ended in another way
      responses:
        200: {$ref: '#/components/responses/Revision'}

  /revisions/{revision}/rerun:
    post:
      operationId: rerunRevision
      tags: [revisions]
      summary: Approve a review's latest revision, and run it
      description: One that awaits approval is released. Any other runs as a new revision.
      responses:
        202: {$ref: '#/components/responses/Revision'}

  /revisions/{revision}/accept:
    post:
      operationId: acceptRevision
      tags: [revisions]
      summary: Accept a regressed or inconclusive report, which turns its status green
      requestBody:
        required: true
        content:
          application/json:
            schema: {required: [reason], properties: {reason: {type: string}}}
      responses:
        200: {$ref: '#/components/responses/Revision'}

  /projects/{project}/reviews:
    get:
      operationId: listReviews
      tags: [revisions]
      summary: List reviews
      parameters:
        - {name: state, in: query, schema: {$ref: '#/components/schemas/ReviewState'}}
      responses:
        200:
          description: A page, newest first
          content:
            application/json:
              schema:
                required: [reviews, next]
                properties:
                  reviews: {type: array, items: {$ref: '#/components/schemas/Review'}}
                  next: {$ref: '#/components/schemas/Next'}

  /projects/{project}/reviews/{review}:
    get:
      operationId: showReview
      tags: [revisions]
      summary: Show a review, by its percent-encoded key
      responses:
        200:
          description: The review
          content: {application/json: {schema: {$ref: '#/components/schemas/Review'}}}

components:
  responses:
    Revision:
      description: The revision
      content: {application/json: {schema: {$ref: '#/components/schemas/Revision'}}}
    Patch:
      description: The patch
      content: {text/x-diff: {schema: {type: string}}}

  schemas:
    RevisionState: {enum: [queued, running, done, refused, canceled]}
    VerdictOrNull: {enum: [regressed, inconclusive, improved, unchanged, null]}
    ReviewState: {enum: [open, merged, closed]}

    Acceptance:
      type: [object, 'null']
      required: [by, reason, at]
      properties:
        by: {type: string}
        reason: {type: string}
        at: {$ref: '#/components/schemas/Time'}

    Revision:
      type: object
      required: [id, project, review, number, state, base, tree, verdict, error]
      properties:
        id: {type: integer}
        project: {type: string}
        review: {type: string}
        number: {type: integer, description: Counts the review's revisions from 1}
        title: {type: [string, 'null']}
        state: {$ref: '#/components/schemas/RevisionState'}
        step: {type: integer, description: Grows with each change}
        progress: {type: [string, 'null'], description: What is happening now}
        requested_base: {type: [string, 'null']}
        requested_head: {type: [string, 'null']}
        base: {$ref: '#/components/schemas/HashOrNull'}
        head: {$ref: '#/components/schemas/HashOrNull'}
        tree: {$ref: '#/components/schemas/HashOrNull'}
        verdict: {$ref: '#/components/schemas/VerdictOrNull'}
        error: {type: [string, 'null'], description: Why it was refused or canceled}
        accepted: {$ref: '#/components/schemas/Acceptance'}
        awaits_approval: {type: boolean}
        created_at: {$ref: '#/components/schemas/Time'}
        ended_at: {$ref: '#/components/schemas/TimeOrNull'}

    Review:
      type: object
      required: [id, key, latest_revision]
      properties:
        id: {type: integer}
        key: {type: string}
        title: {type: [string, 'null']}
        revisions: {type: integer}
        latest_revision: {type: integer}
        latest_state: {$ref: '#/components/schemas/RevisionState'}
        accepted: {$ref: '#/components/schemas/Acceptance'}
        awaits_approval: {type: boolean}
        state: {$ref: '#/components/schemas/ReviewState'}
        url: {type: [string, 'null'], description: Its page in the review system}
        author: {type: [string, 'null']}
        landed_commit: {$ref: '#/components/schemas/HashOrNull'}
        landed_with:
          description: Set if it was merged before its benchmarks had passed
          enum: [ongoing, failed, null]
        verdict: {$ref: '#/components/schemas/VerdictOrNull'}
        created_at: {$ref: '#/components/schemas/Time'}
