# Scrapes one server on the ports in wordrace.env. Put deploy/alerts.yaml beside this file.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

alerting:
  alertmanagers:
    - static_configs: [{targets: ["127.0.0.1:9093"]}]

scrape_configs:
  - job_name: wordrace-gateway
    static_configs: [{targets: ["127.0.0.1:8000"]}]
  - job_name: wordrace-game
    static_configs: [{targets: ["127.0.0.1:8001"]}]
  - job_name: wordrace-leaderboard
    static_configs: [{targets: ["127.0.0.1:8002"]}]
