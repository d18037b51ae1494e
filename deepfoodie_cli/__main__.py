from deepfoodie_cli.app import main

main()
