from agui_server.cli import main

main()
