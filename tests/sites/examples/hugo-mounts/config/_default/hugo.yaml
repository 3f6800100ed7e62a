baseURL: https://example.org/manual/
disablePathToLower: true
