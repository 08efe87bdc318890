# Projects
paths:
  /projects:
    get:
      operationId: listProjects
      tags: [projects]
      summary: List the projects that the token may see
      parameters:
        - {name: q, in: query, description: A part of the name in any case, schema: {type: string}}
      responses:
        200:
          description: A page, newest first
          content:
            application/json:
              schema:
                required: [projects, next]
                properties:
                  projects: {type: array, items: {$ref: '#/components/schemas/Project'}}
                  next: {$ref: '#/components/schemas/Next'}
    post:
      operationId: addProject
      tags: [projects]
      summary: Add a project
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ProjectSettings', required: [name, repository]}
      responses:
        201: {$ref: '#/components/responses/Project'}

  /projects/{project}:
    get:
      operationId: showProject
      tags: [projects]
      summary: Show a project
      responses:
        200: {$ref: '#/components/responses/Project'}
    patch:
      operationId: changeProject
      tags: [projects]
      summary: Change the settings that the body names
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ProjectSettings'}}}
      responses:
        200: {$ref: '#/components/responses/Project'}

components:
  responses:
    Project:
      description: The project
      content: {application/json: {schema: {$ref: '#/components/schemas/Project'}}}

  schemas:
    ProjectSettings:
      type: object
      properties:
        name: {type: string, pattern: '^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$'}
        repository: {type: string, description: 'A URL without credentials, or a path on the workers'}
        public: {type: boolean, description: Whether it can be read without a token}
        trusted_branches: {type: array, maxItems: 100, items: {type: string}}
        followed_branches:
          type: [array, 'null']
          items: {type: string}
          description: Those whose history is measured; null for the default and the trusted ones
        recipe: {type: [string, 'null'], description: The tare.yml for when neither side has one}
        credentials: {$ref: '#/components/schemas/Credentials'}

    Credentials:
      type: [object, 'null']
      description: For fetching. Only a worker's lease shows them.
      required: [username, password]
      properties:
        username: {type: string}
        password: {type: string}

    Project:
      type: object
      required: [id, name, repository, public]
      properties:
        id: {type: integer}
        name: {type: string}
        repository: {type: string}
        public: {type: boolean}
        trusted_branches: {type: array, items: {type: string}}
        followed_branches: {type: [array, 'null'], items: {type: string}}
        has_credentials: {type: boolean}
        recipe: {type: [string, 'null'], description: Absent in lists}
        created_at: {$ref: '#/components/schemas/Time'}
