from websearch_mcp.main import main

main()
