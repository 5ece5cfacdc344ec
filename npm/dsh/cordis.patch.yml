- insert:
    - id: websearch
      name: "websearch-suite"
