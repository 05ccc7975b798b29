# Generated from src/api by `npm run crds`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: inquestconfigs.inquest.dev
spec:
  group: inquest.dev
  names:
    kind: InquestConfig
    plural: inquestconfigs
    singular: inquestconfig
    categories:
      - inquest
  scope: Cluster
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - type: string
          name: Ready
          jsonPath: .status.conditions[?(@.type=="Ready")].status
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
                clusterName:
                  description: What people call this cluster.
                  type: string
                  maxLength: 200
                concurrency:
                  description: How many investigations run at once.
                  type: object
                  properties:
                    total:
                      description: Runs at once, in all. The default is 16.
                      type: integer
                      minimum: 1
                      maximum: 256
                    perNamespace:
                      description: Runs at once in one namespace. The default is 4.
                      type: integer
                      minimum: 1
                      maximum: 256
                transcripts:
                  description: How much of the cluster's etcd the evidence may use.
                  type: object
                  properties:
                    runKiB:
                      description: Stored size for one run. The default is 128.
                      type: integer
                      minimum: 16
                      maximum: 900
                    totalMiB:
                      description: Stored size in all, past which the oldest finished ones go. The default is 256.
                      type: integer
                      minimum: 1
              description: The operator's settings. Each field here wins over the chart's value `config`.
            status:
              description: Whether the settings are in use.
              type: object
              properties:
                conditions:
                  description: Ready is True when the operator uses this spec.
                  type: array
                  items:
                    type: object
                    properties:
                      type:
                        type: string
                        description: What the condition is about.
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        description: Whether it holds.
                      reason:
                        type: string
                        description: Why, in one word.
                      message:
                        type: string
                        description: Why, in a sentence.
                      lastTransitionTime:
                        type: string
                        description: When the status last changed.
                      observedGeneration:
                        description: The generation of the spec that it speaks of.
                        type: integer
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - lastTransitionTime
          required:
            - spec
          description: The operator's settings.
          x-kubernetes-validations:
            - rule: self.metadata.name == "default"
              message: "There is one InquestConfig: name it default."
