# Generated from src/api by `npm run crds`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: incidents.inquest.dev
spec:
  group: inquest.dev
  names:
    kind: Incident
    plural: incidents
    singular: incident
    categories:
      - inquest
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - type: string
          name: Standing
          jsonPath: .spec.standing
        - type: string
          name: Cause
          jsonPath: .spec.category
        - type: string
          name: Object
          jsonPath: .spec.object.name
        - type: string
          name: Origin
          jsonPath: .spec.origin
        - type: date
          name: Age
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              type: object
              properties:
                standing:
                  type: string
                  enum:
                    - Diagnosed
                    - Confirmed
                    - Corrected
                    - PostMortem
                  description: Diagnosed by Inquest alone, Confirmed or Corrected by a person, or taken from a PostMortem.
                origin:
                  type: string
                  maxLength: 500
                  description: The Investigation's name, or where the post-mortem came from.
                at:
                  type: string
                  description: When it was investigated, or taken in.
                symptom:
                  description: What was reported, or the post-mortem's title.
                  type: string
                  maxLength: 500
                cause:
                  type: string
                  maxLength: 500
                  description: The cause.
                object:
                  description: The thing that was at fault.
                  type: object
                  properties:
                    kind:
                      type: string
                      minLength: 1
                      maxLength: 253
                      description: Its kind, such as Deployment.
                    name:
                      type: string
                      minLength: 1
                      maxLength: 253
                      description: Its name.
                  required:
                    - kind
                    - name
                category:
                  description: The kind of failure.
                  type: string
                  maxLength: 63
                startedAt:
                  description: When the fault began, if known.
                  type: string
                resolution:
                  description: What fixed it.
                  type: string
                  maxLength: 500
                mistaken:
                  description: The category of the diagnosis that a person corrected.
                  type: string
                  maxLength: 63
                signs:
                  description: What was seen, without names. Similarity is computed from these.
                  type: array
                  items:
                    type: string
                signsVersion:
                  description: The way in which the signs were made.
                  type: integer
                text:
                  description: The post-mortem, redacted.
                  type: string
                  maxLength: 32000
              required:
                - standing
                - origin
                - at
                - cause
              description: What is asked for, or recorded.
          required:
            - spec
          description: What a namespace remembers of a past incident. Only the operator writes it; delete it to forget.
