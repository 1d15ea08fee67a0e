# The Slack app that posts approvals. Put your `public_url` in `request_url`, and paste this file at
# https://api.slack.com/apps, under "Create New App" and "From a manifest".
display_information:
  name: Approvals
  description: Asks people before an agent acts.
features:
  bot_user:
    display_name: Approvals
    always_online: false
oauth_config:
  scopes:
    bot:
      # The app can write only in channels that it is invited to, and can read none.
      - chat:write
settings:
  interactivity:
    is_enabled: true
    request_url: https://agents.shop.example/slack/actions
  org_deploy_enabled: false
  socket_mode_enabled: false
  token_rotation_enabled: false
