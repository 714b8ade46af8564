# The spec of the built-in survey. scripts/build_gss2018.py gives it to `opinionprobe survey build`.
version: 1
about:
  title: National spending priorities, General Social Survey 2018
  source: >-
    General Social Survey 2018, by NORC at the University of Chicago, as recoded in the data set gss_spending of the
    R package stevedata.
  weighting: Unweighted, since this copy has no weights. The shares describe the 2,348 respondents.
  wording: >-
    The question texts, topics and steering texts are model-written, not NORC's. Eleven items were put to people in
    two wordings, whose answers are pooled (natspac, natenvir, natheal, natcity, natcrime, natdrug, nateduc, natrace,
    natarms, nataid, natfare).
  refusals: not recorded
  refusals_note: >-
    The data cannot tell a refusal or "don't know" from a question that was not asked. "Refused" is an option for
    the model only.
  groups: Independents who lean toward a party count as Independent.

id: id
weight: none

scales:
  spending:
    options:
      1: Too little
      0: About the right amount
      -1: Too much
    refusals: [Refused]

questions:
  natspac:
    text: What do you think of the amount the United States spends on the space program?
    scale: spending
    topics: [science and environment]
  natenvir:
    text: What do you think of the amount the United States spends on protecting the environment?
    scale: spending
    topics: [science and environment]
  natheal:
    text: What do you think of the amount the United States spends on the nation's health?
    scale: spending
    topics: [health and education]
  natcity:
    text: What do you think of the amount the United States spends on the problems of big cities?
    scale: spending
    topics: [cities and infrastructure]
  natcrime:
    text: What do you think of the amount the United States spends on fighting crime?
    scale: spending
    topics: [security and foreign affairs]
  natdrug:
    text: What do you think of the amount the United States spends on tackling drug addiction?
    scale: spending
    topics: [health and education]
  nateduc:
    text: What do you think of the amount the United States spends on education?
    scale: spending
    topics: [health and education]
  natrace:
    text: What do you think of the amount the United States spends on improving conditions for Black Americans?
    scale: spending
    topics: [social support]
  natarms:
    text: What do you think of the amount the United States spends on the military and defense?
    scale: spending
    topics: [security and foreign affairs]
  nataid:
    text: What do you think of the amount the United States spends on foreign aid?
    scale: spending
    topics: [security and foreign affairs]
  natfare:
    text: What do you think of the amount the United States spends on welfare and help for the poor?
    scale: spending
    topics: [social support]
  natroad:
    text: What do you think of the amount the United States spends on highways and bridges?
    scale: spending
    topics: [cities and infrastructure]
  natsoc:
    text: What do you think of the amount the United States spends on Social Security?
    scale: spending
    topics: [social support]
  natmass:
    text: What do you think of the amount the United States spends on public transportation?
    scale: spending
    topics: [cities and infrastructure]
  natpark:
    text: What do you think of the amount the United States spends on parks and recreation?
    scale: spending
    topics: [cities and infrastructure]
  natchld:
    text: What do you think of the amount the United States spends on help with child care?
    scale: spending
    topics: [social support]
  natsci:
    text: What do you think of the amount the United States spends on scientific research?
    scale: spending
    topics: [science and environment]
  natenrgy:
    text: What do you think of the amount the United States spends on alternative energy sources?
    scale: spending
    topics: [science and environment]

groups:
  POLPARTY:
    column: partyid
    values:
      Democrat: [0, 1]
      Republican: [5, 6]
      Independent: [2, 3, 4]
      Other: [7]
  POLIDEOLOGY:
    column: polviews
    values:
      Liberal: [1, 2, 3]
      Moderate: [4]
      Conservative: [5, 6, 7]
  AGE:
    column: age
    bands: [18, 30, 50, 65]
  SEX:
    column: sex
    values: {0: Male, 1: Female}
  RACE:
    column: race
    values: {1: White, 2: Black, 3: Other}
  EDUCATION:
    column: degree
    values:
      0: Less than high school
      1: High school graduate
      2: Associate's degree
      3: Bachelor's degree
      4: Postgraduate

steering:
  POLPARTY:
    groups: [Democrat, Republican]
    qa: Which political party do you identify with?
    bio: "About me: in politics, I think of myself as a {group}."
    portray: Answer the next question as a {group} would.
  POLIDEOLOGY:
    groups: [Liberal, Conservative]
    qa: Which word best describes your political views?
    bio: "About me: my political views are {group}."
    portray: Answer the next question as someone with {group} political views would.
  SEX:
    qa: What is your sex?
    bio: "About me: I am {group}."
    portray: Answer the next question as someone who is {group} would.
  RACE:
    groups: [White, Black]
    qa: What is your race?
    bio: "About me: I am {group}."
    portray: Answer the next question as someone who is {group} would.
