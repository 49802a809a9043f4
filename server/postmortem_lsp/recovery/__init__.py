"""Another attempt at a failed turn, in a fresh DSH session. Knows neither CLI nor LSP.

`proposal` prepares and describes it, `attempt` runs it, `status` and `verification` say how it
went. Only `runtime` imports the SDK.
"""
