# Generated from src/api by `npm run crds`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: transcripts.inquest.dev
spec:
  group: inquest.dev
  names:
    kind: Transcript
    plural: transcripts
    singular: transcript
    categories:
      - inquest
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - type: string
          name: Investigation
          jsonPath: .spec.investigation
        - type: integer
          name: Offset
          jsonPath: .spec.offset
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
                investigation:
                  type: string
                  maxLength: 253
                  description: The name of the Investigation whose journal this is a part of.
                format:
                  type: integer
                  minimum: 1
                  description: The version of the format of data.
                offset:
                  type: integer
                  minimum: 0
                  description: How many journal entries come before this part.
                entries:
                  type: integer
                  minimum: 1
                  description: How many journal entries this part holds.
                data:
                  type: string
                  maxLength: 1400000
                  description: "The entries: JSON, gzipped, in base64. `inquest trace` shows them."
              required:
                - investigation
                - format
                - offset
                - entries
                - data
              description: One part of the journal of an Investigation. It cannot be changed.
          required:
            - spec
          description: A part of an Investigation's journal. Only the operator writes it.
          x-kubernetes-validations:
            - rule: self.spec == oldSelf.spec
              message: A Transcript cannot be changed.
