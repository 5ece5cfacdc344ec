from websearch_cli.main import main

main()
