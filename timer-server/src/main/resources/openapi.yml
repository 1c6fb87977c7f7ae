openapi: 3.1.0
info:
  title: Session Timer server
  version: "1"
  description: >-
    Starts and stops timers by session id, and delivers their timeouts as signed webhooks. A body has at most 512 KiB.
    An unknown field is refused. A field that is null counts as left out, except for `payload`.
servers:
  - url: /
security:
  - token: []

paths:
  /v1/timers/{timer}/start:
    post:
      operationId: start
      summary: Start a session's timer
      description: A running timer is kept, unless `restart` or the timer's `on-start` says otherwise.
      parameters: [{ $ref: "#/components/parameters/timer" }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [sessionId]
              properties:
                sessionId: { $ref: "#/components/schemas/SessionId" }
                timeout: { $ref: "#/components/schemas/Timeout" }
                deadline: { $ref: "#/components/schemas/Deadline" }
                startedAt: { $ref: "#/components/schemas/StartedAt" }
                used: { $ref: "#/components/schemas/Used" }
                stages: { $ref: "#/components/schemas/Stages" }
                skipStages: { $ref: "#/components/schemas/SkipStages" }
                hours: { $ref: "#/components/schemas/Hours" }
                group: { $ref: "#/components/schemas/Group" }
                payload: { $ref: "#/components/schemas/Payload" }
                sequence: { $ref: "#/components/schemas/Sequence" }
                restart: { $ref: "#/components/schemas/Restart" }
      responses:
        "200":
          description: What the start did.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [result]
                properties:
                  result: { $ref: "#/components/schemas/StartResult" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "408": { $ref: "#/components/responses/TooSlow" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/timers/{timer}/stop:
    post:
      operationId: stop
      summary: Stop a session's timer, with its retries and dead letters
      parameters: [{ $ref: "#/components/parameters/timer" }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [sessionId]
              properties:
                sessionId: { $ref: "#/components/schemas/SessionId" }
                sequence: { $ref: "#/components/schemas/Sequence" }
      responses:
        "200":
          description: What the stop did.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [result]
                properties:
                  result: { $ref: "#/components/schemas/StopResult" }
                  used: { $ref: "#/components/schemas/Used" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "408": { $ref: "#/components/responses/TooSlow" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/timers/{timer}/pause:
    post:
      operationId: pause
      summary: Pause a timer, and keep the time that is left
      parameters: [{ $ref: "#/components/parameters/timer" }]
      requestBody: { $ref: "#/components/requestBodies/Session" }
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "408": { $ref: "#/components/responses/TooSlow" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/timers/{timer}/resume:
    post:
      operationId: resume
      summary: Let a paused timer run again
      parameters: [{ $ref: "#/components/parameters/timer" }]
      requestBody: { $ref: "#/components/requestBodies/Session" }
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "408": { $ref: "#/components/responses/TooSlow" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/timers/{timer}/reschedule:
    post:
      operationId: reschedule
      summary: Change what is given, and keep the rest
      description: It never creates a timer.
      parameters: [{ $ref: "#/components/parameters/timer" }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [sessionId]
              properties:
                sessionId: { $ref: "#/components/schemas/SessionId" }
                timeout: { $ref: "#/components/schemas/Timeout" }
                deadline: { $ref: "#/components/schemas/Deadline" }
                stages: { $ref: "#/components/schemas/Stages" }
                skipStages: { $ref: "#/components/schemas/SkipStages" }
                hours: { $ref: "#/components/schemas/Hours" }
                group: { $ref: "#/components/schemas/Group" }
                payload: { $ref: "#/components/schemas/Payload" }
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "408": { $ref: "#/components/responses/TooSlow" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/timers/{timer}/fire-now:
    post:
      operationId: fireNow
      summary: Make the current stage, or its next attempt, due now
      parameters: [{ $ref: "#/components/parameters/timer" }]
      requestBody: { $ref: "#/components/requestBodies/Session" }
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "408": { $ref: "#/components/responses/TooSlow" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/changes:
    post:
      operationId: change
      summary: Apply steps to one session's timers, in order, and all or none
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [sessionId, steps]
              properties:
                sessionId: { $ref: "#/components/schemas/SessionId" }
                sequence: { $ref: "#/components/schemas/Sequence" }
                steps:
                  type: array
                  minItems: 1
                  maxItems: 100
                  items: { $ref: "#/components/schemas/Step" }
      responses:
        "200":
          description: What the starts and stops did, by timer.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [starts, stops]
                properties:
                  starts: { type: object, additionalProperties: { $ref: "#/components/schemas/StartResult" } }
                  stops: { type: object, additionalProperties: { $ref: "#/components/schemas/StopResult" } }
                  used: { type: object, additionalProperties: { $ref: "#/components/schemas/Used" } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "408": { $ref: "#/components/responses/TooSlow" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/timers/{timer}/status:
    get:
      operationId: status
      summary: Read a session's timer
      description: The answer is 404 if it has none.
      parameters:
        - { $ref: "#/components/parameters/timer" }
        - { $ref: "#/components/parameters/sessionId" }
      responses:
        "200":
          description: The timer, by Redis's clock.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Status" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/timers/{timer}/current:
    get:
      operationId: current
      summary: Ask whether a timeout is still valid
      description: A receiver asks just before an action that cannot be undone, and before it answers the webhook.
      parameters:
        - { $ref: "#/components/parameters/timer" }
        - { $ref: "#/components/parameters/sessionId" }
        - { name: eventId, in: query, required: true, schema: { type: string } }
      responses:
        "200":
          description: True while the timeout is being delivered or waits for a retry.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [current]
                properties:
                  current: { type: boolean }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/ping:
    get:
      operationId: ping
      summary: Check the address and the token, without a call to Redis
      responses:
        "200":
          description: An empty object.
          content:
            application/json:
              schema: { type: object, additionalProperties: false }
        "401": { $ref: "#/components/responses/Unauthorized" }

  /v1/openapi.json:
    get:
      operationId: openApi
      summary: Read this document
      responses:
        "200":
          description: OpenAPI 3.1.
          content:
            application/json:
              schema: { type: object, additionalProperties: true }
        "401": { $ref: "#/components/responses/Unauthorized" }

webhooks:
  timeout:
    post:
      operationId: timeout
      summary: A timer has run out
      description: >-
        Signed by the Standard Webhooks specification, and delivered at least once. Any answer that is not listed, or none
        in time, is retried with the timer's backoff. Redirects are not followed.
      security: []
      parameters:
        - name: webhook-id
          in: header
          required: true
          description: The `eventId`, which is the same in every retry.
          schema: { type: string }
        - name: webhook-timestamp
          in: header
          required: true
          description: When this attempt was sent, in seconds since 1970.
          schema: { type: string }
        - name: webhook-signature
          in: header
          required: true
          description: One signature for each configured secret, separated by spaces.
          schema: { type: string }
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/TimeoutWebhook" }
      responses:
        "2XX":
          description: The timeout is handled, or with `snooze` fires again after that time, as a new event.
          content:
            application/json:
              schema:
                type: object
                properties:
                  snooze: { $ref: "#/components/schemas/Duration" }
        "410":
          description: The timeout becomes a dead letter at once.
        "429": { $ref: "#/components/responses/RetryLater" }
        "503": { $ref: "#/components/responses/RetryLater" }

components:
  securitySchemes:
    token: { type: http, scheme: bearer }

  parameters:
    timer:
      name: timer
      in: path
      required: true
      description: A name under `session-timer.timers`, or `default`.
      schema: { type: string }
    sessionId:
      name: sessionId
      in: query
      required: true
      schema: { $ref: "#/components/schemas/SessionId" }

  requestBodies:
    Session:
      required: true
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [sessionId]
            properties:
              sessionId: { $ref: "#/components/schemas/SessionId" }

  responses:
    Changed:
      description: Whether there was a timer that the call could change.
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [changed]
            properties:
              changed: { type: boolean }
    RetryLater:
      description: The timeout is retried after the time in `Retry-After`, or without it with the timer's backoff.
      headers:
        Retry-After: { description: Seconds or an HTTP date., schema: { type: string } }
    BadRequest:
      description: The input is wrong. Nothing has changed.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    Unauthorized:
      description: The token is missing or wrong.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    Forbidden:
      description: The timer is not one of the client's.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    NotFound:
      description: There is no such timer.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    TooSlow:
      description: The request was not complete 5 s after its first byte.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    TooLarge:
      description: The body is over 512 KiB.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    Unavailable:
      description: Redis or the server cannot take the call now.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }

  schemas:
    SessionId: { type: string, minLength: 1, maxLength: 512, description: "1 to 512 bytes of UTF-8, kept exactly." }
    Duration:
      type: string
      description: A whole number with ms, s, m, h or d, or ISO-8601, of at most 10 years. The server writes ISO-8601.
      examples: [90s, PT1M30S]
    Timeout:
      $ref: "#/components/schemas/Duration"
      description: The time until the timer fires, or its first stage. Not together with `deadline`.
    Deadline: { type: string, format: date-time, description: When it fires. One in the past is due now. }
    StartedAt: { type: string, format: date-time, description: The instant in the past from which the timer counts. }
    Used:
      $ref: "#/components/schemas/Duration"
      description: The time that is used up, less pauses, in open time if the timer has business hours.
    Stages:
      type: object
      description: An `after` of their own for some stages, by name.
      additionalProperties: { $ref: "#/components/schemas/Duration" }
    SkipStages: { type: array, items: { type: string }, description: Stages to leave out. One must remain. }
    Hours: { type: string, description: A name under `session-timer.business-hours`. }
    Group: { type: string, minLength: 1, maxLength: 128, description: Such as a tenant. Groups take turns. }
    Payload: { description: "Any JSON value of up to 256 KiB, which comes back exactly as it was sent." }
    Sequence:
      type: [integer, string]
      description: The message's number, of 64 bits, so that late and repeated messages do no harm.
    Restart: { type: boolean, description: Whether a running timer begins again. }
    Deadlines:
      type: object
      description: Those of this stage and of the later ones that are known, in order.
      additionalProperties: { type: string, format: date-time }
    StartResult: { type: string, enum: [started, already_running, restarted, stale] }
    StopResult:
      type: string
      enum: [stopped, firing, not_found, stale]
      description: With `firing`, the timer is gone, but its webhook may be on its way.

    Step:
      oneOf:
        - { $ref: "#/components/schemas/StartStep" }
        - { $ref: "#/components/schemas/RescheduleStep" }
        - { $ref: "#/components/schemas/PlainStep" }
        - { $ref: "#/components/schemas/StopAllStep" }
    StartStep:
      type: object
      additionalProperties: false
      required: [action, timer]
      properties:
        action: { type: string, enum: [start] }
        timer: { type: string }
        timeout: { $ref: "#/components/schemas/Timeout" }
        deadline: { $ref: "#/components/schemas/Deadline" }
        startedAt: { $ref: "#/components/schemas/StartedAt" }
        used: { $ref: "#/components/schemas/Used" }
        stages: { $ref: "#/components/schemas/Stages" }
        skipStages: { $ref: "#/components/schemas/SkipStages" }
        hours: { $ref: "#/components/schemas/Hours" }
        group: { $ref: "#/components/schemas/Group" }
        payload: { $ref: "#/components/schemas/Payload" }
        sequence: { $ref: "#/components/schemas/Sequence" }
        restart: { $ref: "#/components/schemas/Restart" }
    RescheduleStep:
      type: object
      additionalProperties: false
      required: [action, timer]
      properties:
        action: { type: string, enum: [reschedule] }
        timer: { type: string }
        timeout: { $ref: "#/components/schemas/Timeout" }
        deadline: { $ref: "#/components/schemas/Deadline" }
        stages: { $ref: "#/components/schemas/Stages" }
        skipStages: { $ref: "#/components/schemas/SkipStages" }
        hours: { $ref: "#/components/schemas/Hours" }
        group: { $ref: "#/components/schemas/Group" }
        payload: { $ref: "#/components/schemas/Payload" }
    PlainStep:
      type: object
      additionalProperties: false
      required: [action, timer]
      properties:
        action: { type: string, enum: [stop, pause, resume] }
        timer: { type: string }
    StopAllStep:
      type: object
      description: Stops all of the session's timers that the client may reach.
      additionalProperties: false
      required: [action]
      properties:
        action: { type: string, enum: [stop-all, stopAll] }

    Status:
      type: object
      additionalProperties: false
      required: [state, stage, dueAt, remaining, attempt, occurrence, deadlines]
      properties:
        state: { type: string, enum: [pending, paused, firing, retrying, dead, fired] }
        stage: { type: string, description: "`timeout` for a timer without stages." }
        dueAt: { type: string, format: date-time }
        remaining: { $ref: "#/components/schemas/Duration" }
        attempt: { type: integer, description: How many deliveries of this stage have been made. }
        occurrence: { type: integer, description: "Of a stage that repeats, from 1." }
        used: { $ref: "#/components/schemas/Used" }
        deadlines: { $ref: "#/components/schemas/Deadlines" }

    TimeoutWebhook:
      type: object
      additionalProperties: false
      required: [type, timestamp, data]
      properties:
        type: { type: string, const: timer.timeout }
        timestamp: { type: string, format: date-time, description: The same as `dueAt`. }
        data: { $ref: "#/components/schemas/TimeoutEvent" }
    TimeoutEvent:
      type: object
      additionalProperties: false
      required: [sessionId, timer, stage, eventId, dueAt, attempt, isLastAttempt, occurrence, deadlines]
      properties:
        sessionId: { $ref: "#/components/schemas/SessionId" }
        timer: { type: string }
        stage: { type: string }
        eventId: { type: string }
        dueAt: { type: string, format: date-time }
        attempt: { type: integer, description: "From 1. Above that, an earlier delivery may have done the work." }
        isLastAttempt: { type: boolean }
        occurrence: { type: integer }
        sequence: { type: string, description: The number of the start that set the deadline. }
        group: { $ref: "#/components/schemas/Group" }
        used: { $ref: "#/components/schemas/Used" }
        deadlines: { $ref: "#/components/schemas/Deadlines" }
        payload: { $ref: "#/components/schemas/Payload" }
        payloadBase64:
          type: string
          contentEncoding: base64
          description: In place of `payload`, for bytes from a JVM service that are not JSON.

    Problem:
      type: object
      description: By RFC 9457.
      additionalProperties: false
      required: [type, title, status, detail]
      properties:
        type: { type: string }
        title: { type: string }
        status: { type: integer }
        detail: { type: string, description: "The cause, and the way out." }
        field: { type: string, examples: ["steps[1].timeout"] }
        mayHaveHappened:
          type: boolean
          description: With 503. False if the call has certainly changed nothing. Either way it has no later effect.
