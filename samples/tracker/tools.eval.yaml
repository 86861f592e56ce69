# What a model should call for each prompt: toolgen eval --target anthropic --model NAME

- prompt: Show me issue 12.
  calls:
    - tool: get_issue
      arguments: { number: 12 }

- name: Two issues at once
  prompt: Read issues 3 and 8.
  calls:
    - { tool: get_issue, arguments: { number: 3 } }
    - { tool: get_issue, arguments: { number: 8 } }

- name: Priority 1 is the most urgent
  prompt: Nobody has reported this yet, so file it as a bug of the highest urgency. The login page is blank.
  calls:
    - tool: create_issue
      arguments: { category: bug, priority: 1 }

- name: A batch goes in as one call
  prompt: "Bring in these chores from my notes, all or none: renew the certificate, rotate the logs."
  calls:
    - tool: import_issues
      arguments:
        drafts: [{ category: chore }, { category: chore }]

- prompt: Which five open issues are due soonest?
  calls:
    - tool: search_issues
      arguments:
        filter: { match: status, status: open }
        order: due
        limit: 5

- name: Look for a duplicate first
  prompt: Has anyone reported a problem with CSV?
  calls:
    - tool: search_issues
      arguments:
        filter: { match: text, text: { $oneOf: [CSV, csv] } }

- name: Null takes an issue away from its assignee
  prompt: Ada is no longer on issue 4, and nobody replaces her.
  calls:
    - tool: update_issue
      arguments:
        number: 4
        action: { kind: assign, assignee: null }

- name: The number comes from an earlier result
  system: You keep a small team's issue tracker in order.
  messages:
    - { role: user, content: Is there an issue about dark mode? }
    - role: assistant
      calls:
        - tool: search_issues
          arguments: { filter: { match: text, text: dark mode } }
          result: { issues: [{ number: 21, title: Add a dark mode, status: open }], total: 1 }
    - { role: assistant, content: "Yes, and it is still open." }
  prompt: That shipped yesterday, so close it.
  calls:
    - tool: update_issue
      arguments:
        number: 21
        action: { kind: close }

- prompt: Someone pasted a password in a comment on issue 9. Get rid of it.
  calls:
    - tool: erase_comments
      arguments: { number: 9 }

- prompt: Thanks, that is all for today!
  calls: []
