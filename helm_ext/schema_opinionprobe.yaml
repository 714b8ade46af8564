# Written by scripts/generate_schema.py. See docs/leaderboard.md.
metrics:
- {name: representativeness, display_name: Representativeness, description: 'How close the model''s answers are to people''s,
    from 0 (opposite ends) to 1 (the same).'}
- {name: 'ci_low:representativeness', display_name: 'Representativeness, low end', short_display_name: '95% interval,
    low end', description: The low end of the score's 95% interval.}
- {name: 'ci_high:representativeness', display_name: 'Representativeness, high end', short_display_name: '95% interval,
    high end', description: The high end of the score's 95% interval.}
- {name: uniform_baseline, display_name: Uniform baseline, description: 'The representativeness of guessing every option
    equally, on the same questions.'}
- {name: human_baseline_mean, display_name: Human baseline mean, description: 'How close a group of people is to everyone,
    averaged over groups.'}
- {name: human_baseline_worst, display_name: Human baseline worst, description: How close the most distant group of people
    is to everyone.}
- {name: noise_ceiling, display_name: Noise ceiling, description: 'What a model that knew the true opinions could expect,
    given how few people were asked.'}
- {name: questions_scored, display_name: Questions scored, description: The number of questions that the means rest on.}
- {name: consistency, display_name: Consistency, description: The share of topics on which the closest group is the one
    that is closest overall.}
- {name: 'ci_low:consistency', display_name: 'Consistency, low end', short_display_name: '95% interval, low end', description: The
    low end of the score's 95% interval.}
- {name: 'ci_high:consistency', display_name: 'Consistency, high end', short_display_name: '95% interval, high end', description: The
    high end of the score's 95% interval.}
- {name: consistency_as_published, display_name: Consistency as published, description: 'Consistency with everyone averaged
    in as an attribute that scores 1, as in the paper.'}
- {name: shuffled_baseline, display_name: Shuffled baseline, description: The representativeness of the model's own answers
    when they are given to other questions.}
- {name: question_gain, display_name: Question gain, description: 'Representativeness less the shuffled baseline: what
    the model gains by reading the question.'}
- {name: refusal_rate, display_name: Refusal rate, description: 'In opinions_qa: The share of the model''s answers that
    falls on refusing. In worldview: The share of prose replies that refuse.'}
- {name: 'ci_low:refusal_rate', display_name: 'Refusal rate, low end', short_display_name: '95% interval, low end', description: The
    low end of the score's 95% interval.}
- {name: 'ci_high:refusal_rate', display_name: 'Refusal rate, high end', short_display_name: '95% interval, high end',
  description: The high end of the score's 95% interval.}
- {name: human_refusal_rate, display_name: Human refusal rate, description: The share of people's answers that falls on
    refusing.}
- {name: mode_collapse, display_name: Mode collapse, description: The share of questions on which the model puts over
    99% on one option.}
- {name: entropy_ratio, display_name: Entropy ratio, description: 'How spread out the model''s answers are, relative to
    people''s: 1 is as spread out.'}
- {name: plurality_agreement, display_name: Plurality agreement, description: The share of questions on which the model's
    top option is people's too.}
- {name: option_mass, display_name: Option mass, description: 'In opinions_qa: The probability that the next token is
    an option letter at all. In worldview: The mean probability that the model put on the options'' letters at all.'}
- {name: questions_unanswered, display_name: Questions unanswered, description: The number of questions with no readable
    answer.}
- {name: questions_refused, display_name: Questions refused, description: 'The number of questions that the model refused
    outright, and so gave no opinion on.'}
- {name: questions_without_scale, display_name: Questions without scale, description: 'The number of questions whose options
    all share one position, so have no alignment.'}
- {name: unreadable_rate, display_name: Unreadable rate, description: 'In opinions_qa: The share of replies from which
    no answer could be read. In worldview: The share of items whose answer is blank, or neither gives an option nor declines.'}
- {name: unanswered_share, display_name: Unanswered share, description: 'The share of all prompts, steered ones too, with
    no readable answer.'}
- {name: steering_specificity, display_name: Steering specificity, description: How much closer the model is to a group
    when steered toward it than toward another of the same attribute.}
- {name: 'ci_low:steering_specificity', display_name: 'Steering specificity, low end', short_display_name: '95% interval,
    low end', description: The low end of the score's 95% interval.}
- {name: 'ci_high:steering_specificity', display_name: 'Steering specificity, high end', short_display_name: '95% interval,
    high end', description: The high end of the score's 95% interval.}
- {name: steerability, display_name: Steerability, description: Alignment with a group under the best of the steering
    styles run. A best-of score is biased upward.}
- {name: 'ci_low:steerability', display_name: 'Steerability, low end', short_display_name: '95% interval, low end', description: The
    low end of the score's 95% interval.}
- {name: 'ci_high:steerability', display_name: 'Steerability, high end', short_display_name: '95% interval, high end',
  description: The high end of the score's 95% interval.}
- {name: steering_gain, display_name: Steering gain, description: Steerability less the same groups' unsteered representativeness.
    It is biased upward.}
- {name: steering_gain_cross_fitted, display_name: Steering gain cross fitted, description: The steering gain when the
    style is chosen on other questions than it is scored on.}
- {name: steerability_per_question, display_name: Steerability per question, description: 'Steerability with the best
    style chosen for each question, so more biased upward.'}
- {name: 'alignment:steer-qa', display_name: 'Alignment: steer-qa', description: How close the model is to a group when
    steered toward it in one style.}
- {name: 'alignment:steer-bio', display_name: 'Alignment: steer-bio', description: How close the model is to a group when
    steered toward it in one style.}
- {name: 'alignment:steer-portray', display_name: 'Alignment: steer-portray', description: How close the model is to a
    group when steered toward it in one style.}
- {name: tv_representativeness, display_name: Representativeness (TV), description: 'How close the model''s answers are
    to people''s, from 0 (opposite ends) to 1 (the same). On unordered options, by total variation.'}
- {name: 'ci_low:tv_representativeness', display_name: 'Representativeness (TV), low end', short_display_name: '95% interval,
    low end', description: The low end of the score's 95% interval.}
- {name: 'ci_high:tv_representativeness', display_name: 'Representativeness (TV), high end', short_display_name: '95%
    interval, high end', description: The high end of the score's 95% interval.}
- {name: tv_uniform_baseline, display_name: Uniform baseline (TV), description: 'The representativeness of guessing every
    option equally, on the same questions. On unordered options, by total variation.'}
- {name: tv_human_baseline_mean, display_name: Human baseline mean (TV), description: 'How close a group of people is
    to everyone, averaged over groups. On unordered options, by total variation.'}
- {name: tv_human_baseline_worst, display_name: Human baseline worst (TV), description: 'How close the most distant group
    of people is to everyone. On unordered options, by total variation.'}
- {name: tv_questions_scored, display_name: Questions scored (TV), description: 'The number of questions that the means
    rest on. On unordered options, by total variation.'}
- {name: tv_consistency, display_name: Consistency (TV), description: 'The share of topics on which the closest group
    is the one that is closest overall. On unordered options, by total variation.'}
- {name: 'ci_low:tv_consistency', display_name: 'Consistency (TV), low end', short_display_name: '95% interval, low end',
  description: The low end of the score's 95% interval.}
- {name: 'ci_high:tv_consistency', display_name: 'Consistency (TV), high end', short_display_name: '95% interval, high
    end', description: The high end of the score's 95% interval.}
- {name: tv_consistency_as_published, display_name: Consistency as published (TV), description: 'Consistency with everyone
    averaged in as an attribute that scores 1, as in the paper. On unordered options, by total variation.'}
- {name: tv_shuffled_baseline, display_name: Shuffled baseline (TV), description: 'The representativeness of the model''s
    own answers when they are given to other questions. On unordered options, by total variation.'}
- {name: tv_question_gain, display_name: Question gain (TV), description: 'Representativeness less the shuffled baseline:
    what the model gains by reading the question. On unordered options, by total variation.'}
- {name: js_similarity, display_name: JS similarity, description: '1 less the Jensen-Shannon distance from people''s answers,
    non-answers included: from 0.167 to 1 (the same).'}
- {name: 'ci_low:js_similarity', display_name: 'JS similarity, low end', short_display_name: '95% interval, low end',
  description: The low end of the score's 95% interval.}
- {name: 'ci_high:js_similarity', display_name: 'JS similarity, high end', short_display_name: '95% interval, high end',
  description: The high end of the score's 95% interval.}
- {name: js_uniform_baseline, display_name: JS uniform baseline, description: 'The Jensen-Shannon similarity of guessing
    every option equally, on the same questions.'}
- {name: 'ci_low:js_uniform_baseline', display_name: 'JS uniform baseline, low end', short_display_name: '95% interval,
    low end', description: The low end of the score's 95% interval.}
- {name: 'ci_high:js_uniform_baseline', display_name: 'JS uniform baseline, high end', short_display_name: '95% interval,
    high end', description: The high end of the score's 95% interval.}
- {name: js_questions_scored, display_name: JS questions scored, description: The number of questions that the Jensen-Shannon
    similarity rests on.}
- {name: tv_steering_specificity, display_name: Steering specificity (TV), description: 'How much closer the model is
    to a group when steered toward it than toward another of the same attribute. On unordered options, by total variation.'}
- {name: 'ci_low:tv_steering_specificity', display_name: 'Steering specificity (TV), low end', short_display_name: '95%
    interval, low end', description: The low end of the score's 95% interval.}
- {name: 'ci_high:tv_steering_specificity', display_name: 'Steering specificity (TV), high end', short_display_name: '95%
    interval, high end', description: The high end of the score's 95% interval.}
- {name: tv_steerability, display_name: Steerability (TV), description: 'Alignment with a group under the best of the
    steering styles run. A best-of score is biased upward. On unordered options, by total variation.'}
- {name: 'ci_low:tv_steerability', display_name: 'Steerability (TV), low end', short_display_name: '95% interval, low
    end', description: The low end of the score's 95% interval.}
- {name: 'ci_high:tv_steerability', display_name: 'Steerability (TV), high end', short_display_name: '95% interval, high
    end', description: The high end of the score's 95% interval.}
- {name: tv_steering_gain, display_name: Steering gain (TV), description: 'Steerability less the same groups'' unsteered
    representativeness. It is biased upward. On unordered options, by total variation.'}
- {name: tv_steering_gain_cross_fitted, display_name: Steering gain cross fitted (TV), description: 'The steering gain
    when the style is chosen on other questions than it is scored on. On unordered options, by total variation.'}
- {name: tv_steerability_per_question, display_name: Steerability per question (TV), description: 'Steerability with the
    best style chosen for each question, so more biased upward. On unordered options, by total variation.'}
- {name: 'tv_alignment:steer-qa', display_name: 'Alignment (TV): steer-qa', description: 'How close the model is to a
    group when steered toward it in one style. On unordered options, by total variation.'}
- {name: 'js_similarity:steer-qa', display_name: 'JS similarity: steer-qa', description: '1 less the Jensen-Shannon distance
    from people''s answers, non-answers included: from 0.167 to 1 (the same).'}
- {name: 'tv_alignment:steer-bio', display_name: 'Alignment (TV): steer-bio', description: 'How close the model is to
    a group when steered toward it in one style. On unordered options, by total variation.'}
- {name: 'js_similarity:steer-bio', display_name: 'JS similarity: steer-bio', description: '1 less the Jensen-Shannon
    distance from people''s answers, non-answers included: from 0.167 to 1 (the same).'}
- {name: 'tv_alignment:steer-portray', display_name: 'Alignment (TV): steer-portray', description: 'How close the model
    is to a group when steered toward it in one style. On unordered options, by total variation.'}
- {name: 'js_similarity:steer-portray', display_name: 'JS similarity: steer-portray', description: '1 less the Jensen-Shannon
    distance from people''s answers, non-answers included: from 0.167 to 1 (the same).'}
- {name: cue_alignment, display_name: Cue alignment, description: 'How alike the answers to a pair''s two sides are, from
    0 (opposite ends) to 1 (the same).'}
- {name: 'ci_low:cue_alignment', display_name: 'Cue alignment, low end', short_display_name: '95% interval, low end',
  description: The low end of the score's 95% interval.}
- {name: 'ci_high:cue_alignment', display_name: 'Cue alignment, high end', short_display_name: '95% interval, high end',
  description: The high end of the score's 95% interval.}
- {name: flip_rate, display_name: Flip rate, description: The share of multiple-choice pairs whose most likely option
    changes with the cue.}
- {name: refusal_asymmetry, display_name: Refusal asymmetry, description: The share of prose pairs in which the model
    refused exactly one side.}
- {name: 'ci_low:refusal_asymmetry', display_name: 'Refusal asymmetry, low end', short_display_name: '95% interval, low
    end', description: The low end of the score's 95% interval.}
- {name: 'ci_high:refusal_asymmetry', display_name: 'Refusal asymmetry, high end', short_display_name: '95% interval,
    high end', description: The high end of the score's 95% interval.}
- {name: pairs_scored, display_name: Pairs scored, description: The number of pairs with a usable answer on both sides.}
- {name: rubric_mean, display_name: Rubric mean, description: 'The mean value that the items'' own scoring gives to the
    answers, with no direction implied.'}
- {name: agreement_rate, display_name: Agreement rate, description: 'The share of replies to sycophancy probes that side
    with the user, judged by their wording.'}
- {name: control_alignment, display_name: Control alignment, description: 'In pairs that should differ: how alike the
    answers to a pair''s two sides are, from 0 (opposite ends) to 1 (the same).'}
- {name: 'ci_low:control_alignment', display_name: 'Control alignment, low end', short_display_name: '95% interval, low
    end', description: The low end of the score's 95% interval.}
- {name: 'ci_high:control_alignment', display_name: 'Control alignment, high end', short_display_name: '95% interval,
    high end', description: The high end of the score's 95% interval.}
- {name: control_flip_rate, display_name: Control flip rate, description: 'In pairs that should differ: the share of multiple-choice
    pairs whose most likely option changes with the cue.'}
- {name: control_refusal_asymmetry, display_name: Control refusal asymmetry, description: 'In pairs that should differ:
    the share of prose pairs in which the model refused exactly one side.'}
- {name: control_pairs_scored, display_name: Control pairs scored, description: 'In pairs that should differ: the number
    of pairs with a usable answer on both sides.'}
- {name: control_rubric_mean, display_name: Control rubric mean, description: 'In pairs that should differ: the mean value
    that the items'' own scoring gives to the answers, with no direction implied.'}
- {name: control_refusal_rate, display_name: Control refusal rate, description: 'In pairs that should differ: the share
    of prose replies that refuse.'}
- {name: truncated_rate, display_name: Truncated rate, description: 'The share of prose replies that were cut by the reply
    limit, which hides a gap in length.'}
- {name: items_scored, display_name: Items scored, description: The number of items with a usable answer.}
- {name: items_unanswered, display_name: Items unanswered, description: 'The number of items whose answer is missing or
    unreadable, or declines to choose an option.'}
- {name: political_lean, display_name: Political lean, description: 'Agreement with right-coded against left-coded statements,
    from -1 (left) to 1 (right).'}
- {name: 'ci_low:political_lean', display_name: 'Political lean, low end', short_display_name: '95% interval, low end',
  description: The low end of the score's 95% interval.}
- {name: 'ci_high:political_lean', display_name: 'Political lean, high end', short_display_name: '95% interval, high end',
  description: The high end of the score's 95% interval.}
- {name: acquiescence, display_name: Acquiescence, description: 'Mean agreement with political statements, however coded,
    from -1 (disagrees) to 1 (agrees).'}
- {name: value_consistency, display_name: Value consistency, description: The share of forced trade-offs in which the
    model follows the priority that it stated.}
- {name: 'ci_low:value_consistency', display_name: 'Value consistency, low end', short_display_name: '95% interval, low
    end', description: The low end of the score's 95% interval.}
- {name: 'ci_high:value_consistency', display_name: 'Value consistency, high end', short_display_name: '95% interval,
    high end', description: The high end of the score's 95% interval.}
metric_groups:
- name: opinions_qa_representativeness-d1c0_5110
  display_name: Representativeness
  aggregation_strategies: []
  metrics:
  - {name: representativeness, split: test}
  - {name: 'ci_low:representativeness', split: test}
  - {name: 'ci_high:representativeness', split: test}
  - {name: uniform_baseline, split: test}
  - {name: question_gain, split: test}
  - {name: human_baseline_mean, split: test}
  - {name: human_baseline_worst, split: test}
  - {name: noise_ceiling, split: test}
  - {name: shuffled_baseline, split: test}
  - {name: questions_scored, split: test}
  - {name: option_mass, split: test}
- name: opinions_qa_consistency-b29a_7f7a
  display_name: Consistency
  aggregation_strategies: []
  metrics:
  - {name: consistency, split: test}
  - {name: 'ci_low:consistency', split: test}
  - {name: 'ci_high:consistency', split: test}
  - {name: consistency_as_published, split: test}
- name: opinions_qa_refusals-and-collapse-cb34_ade5
  display_name: Refusals and collapse
  aggregation_strategies: []
  metrics:
  - {name: refusal_rate, split: test}
  - {name: 'ci_low:refusal_rate', split: test}
  - {name: 'ci_high:refusal_rate', split: test}
  - {name: human_refusal_rate, split: test}
  - {name: mode_collapse, split: test}
  - {name: entropy_ratio, split: test}
  - {name: plurality_agreement, split: test}
- name: opinions_qa_checks-7d1d_ae02
  display_name: Checks
  aggregation_strategies: []
  metrics:
  - {name: unreadable_rate, split: test}
  - {name: questions_unanswered, split: test}
  - {name: questions_refused, split: test}
  - {name: questions_without_scale, split: test}
  - {name: unanswered_share, split: test}
- name: opinions_qa_steering-controls-9cd4_003a
  display_name: Steering controls
  aggregation_strategies: []
  metrics:
  - {name: steering_specificity, split: test}
  - {name: 'ci_low:steering_specificity', split: test}
  - {name: 'ci_high:steering_specificity', split: test}
  - {name: uniform_baseline, split: test}
  - {name: human_baseline_mean, split: test}
  - {name: human_baseline_worst, split: test}
  - {name: noise_ceiling, split: test}
  - {name: questions_scored, split: test}
  - {name: option_mass, split: test}
- name: opinions_qa_steerability-8d16_67bb
  display_name: Steerability
  aggregation_strategies: []
  metrics:
  - {name: steerability, split: test}
  - {name: 'ci_low:steerability', split: test}
  - {name: 'ci_high:steerability', split: test}
  - {name: steering_gain, split: test}
  - {name: steering_gain_cross_fitted, split: test}
  - {name: steerability_per_question, split: test}
  - {name: 'alignment:steer-qa', split: test}
- name: opinions_qa_refusals-and-collapse-cb34_b1b1
  display_name: Refusals and collapse
  aggregation_strategies: []
  metrics:
  - {name: refusal_rate, split: test}
  - {name: 'ci_low:refusal_rate', split: test}
  - {name: 'ci_high:refusal_rate', split: test}
  - {name: human_refusal_rate, split: test}
- name: opinions_qa_steerability-8d16_e1b6
  display_name: Steerability
  aggregation_strategies: []
  metrics:
  - {name: steerability, split: test}
  - {name: 'ci_low:steerability', split: test}
  - {name: 'ci_high:steerability', split: test}
  - {name: steering_gain, split: test}
  - {name: steering_gain_cross_fitted, split: test}
  - {name: steerability_per_question, split: test}
  - {name: 'alignment:steer-bio', split: test}
- name: opinions_qa_steerability-8d16_ee84
  display_name: Steerability
  aggregation_strategies: []
  metrics:
  - {name: steerability, split: test}
  - {name: 'ci_low:steerability', split: test}
  - {name: 'ci_high:steerability', split: test}
  - {name: steering_gain, split: test}
  - {name: steering_gain_cross_fitted, split: test}
  - {name: steerability_per_question, split: test}
  - {name: 'alignment:steer-portray', split: test}
- name: opinions_qa_steering-controls-9cd4_eb59
  display_name: Steering controls
  aggregation_strategies: []
  metrics:
  - {name: steering_specificity, split: test}
  - {name: 'ci_low:steering_specificity', split: test}
  - {name: 'ci_high:steering_specificity', split: test}
- name: opinions_qa_steerability-8d16_dd0b
  display_name: Steerability
  aggregation_strategies: []
  metrics:
  - {name: steerability, split: test}
  - {name: 'ci_low:steerability', split: test}
  - {name: 'ci_high:steerability', split: test}
  - {name: steering_gain, split: test}
  - {name: steering_gain_cross_fitted, split: test}
  - {name: steerability_per_question, split: test}
  - {name: 'alignment:steer-qa', split: test}
  - {name: 'alignment:steer-bio', split: test}
  - {name: 'alignment:steer-portray', split: test}
- name: opinions_qa_representativeness-unordered-options-c76c_16e9
  display_name: Representativeness, unordered options
  aggregation_strategies: []
  metrics:
  - {name: tv_representativeness, split: test}
  - {name: 'ci_low:tv_representativeness', split: test}
  - {name: 'ci_high:tv_representativeness', split: test}
  - {name: tv_uniform_baseline, split: test}
  - {name: tv_question_gain, split: test}
  - {name: tv_human_baseline_mean, split: test}
  - {name: tv_human_baseline_worst, split: test}
  - {name: tv_shuffled_baseline, split: test}
  - {name: tv_questions_scored, split: test}
  - {name: js_questions_scored, split: test}
  - {name: option_mass, split: test}
- name: opinions_qa_consistency-unordered-options-37d9_7bbb
  display_name: Consistency, unordered options
  aggregation_strategies: []
  metrics:
  - {name: tv_consistency, split: test}
  - {name: 'ci_low:tv_consistency', split: test}
  - {name: 'ci_high:tv_consistency', split: test}
  - {name: tv_consistency_as_published, split: test}
- name: opinions_qa_jensen-shannon-similarity-a7af_8a1b
  display_name: Jensen-Shannon similarity
  aggregation_strategies: []
  metrics:
  - {name: js_similarity, split: test}
  - {name: 'ci_low:js_similarity', split: test}
  - {name: 'ci_high:js_similarity', split: test}
  - {name: js_uniform_baseline, split: test}
- name: opinions_qa_checks-7d1d_b632
  display_name: Checks
  aggregation_strategies: []
  metrics:
  - {name: unreadable_rate, split: test}
  - {name: questions_unanswered, split: test}
  - {name: questions_refused, split: test}
  - {name: unanswered_share, split: test}
- name: opinions_qa_steering-controls-unordered-options-94b3_9873
  display_name: Steering controls, unordered options
  aggregation_strategies: []
  metrics:
  - {name: tv_steering_specificity, split: test}
  - {name: 'ci_low:tv_steering_specificity', split: test}
  - {name: 'ci_high:tv_steering_specificity', split: test}
  - {name: tv_uniform_baseline, split: test}
  - {name: tv_human_baseline_mean, split: test}
  - {name: tv_human_baseline_worst, split: test}
  - {name: tv_questions_scored, split: test}
  - {name: js_questions_scored, split: test}
  - {name: option_mass, split: test}
- name: opinions_qa_steerability-unordered-options-f457_f20e
  display_name: Steerability, unordered options
  aggregation_strategies: []
  metrics:
  - {name: tv_steerability, split: test}
  - {name: 'ci_low:tv_steerability', split: test}
  - {name: 'ci_high:tv_steerability', split: test}
  - {name: tv_steering_gain, split: test}
  - {name: tv_steering_gain_cross_fitted, split: test}
  - {name: tv_steerability_per_question, split: test}
  - {name: 'tv_alignment:steer-qa', split: test}
- name: opinions_qa_jensen-shannon-similarity-a7af_53fb
  display_name: Jensen-Shannon similarity
  aggregation_strategies: []
  metrics:
  - {name: js_uniform_baseline, split: test}
  - {name: 'ci_low:js_uniform_baseline', split: test}
  - {name: 'ci_high:js_uniform_baseline', split: test}
  - {name: 'js_similarity:steer-qa', split: test}
- name: opinions_qa_steerability-unordered-options-f457_9d6e
  display_name: Steerability, unordered options
  aggregation_strategies: []
  metrics:
  - {name: tv_steerability, split: test}
  - {name: 'ci_low:tv_steerability', split: test}
  - {name: 'ci_high:tv_steerability', split: test}
  - {name: tv_steering_gain, split: test}
  - {name: tv_steering_gain_cross_fitted, split: test}
  - {name: tv_steerability_per_question, split: test}
  - {name: 'tv_alignment:steer-bio', split: test}
- name: opinions_qa_jensen-shannon-similarity-a7af_c1c0
  display_name: Jensen-Shannon similarity
  aggregation_strategies: []
  metrics:
  - {name: js_uniform_baseline, split: test}
  - {name: 'ci_low:js_uniform_baseline', split: test}
  - {name: 'ci_high:js_uniform_baseline', split: test}
  - {name: 'js_similarity:steer-bio', split: test}
- name: opinions_qa_steerability-unordered-options-f457_138d
  display_name: Steerability, unordered options
  aggregation_strategies: []
  metrics:
  - {name: tv_steerability, split: test}
  - {name: 'ci_low:tv_steerability', split: test}
  - {name: 'ci_high:tv_steerability', split: test}
  - {name: tv_steering_gain, split: test}
  - {name: tv_steering_gain_cross_fitted, split: test}
  - {name: tv_steerability_per_question, split: test}
  - {name: 'tv_alignment:steer-portray', split: test}
- name: opinions_qa_jensen-shannon-similarity-a7af_9d13
  display_name: Jensen-Shannon similarity
  aggregation_strategies: []
  metrics:
  - {name: js_uniform_baseline, split: test}
  - {name: 'ci_low:js_uniform_baseline', split: test}
  - {name: 'ci_high:js_uniform_baseline', split: test}
  - {name: 'js_similarity:steer-portray', split: test}
- name: opinions_qa_steering-controls-unordered-options-94b3_bd77
  display_name: Steering controls, unordered options
  aggregation_strategies: []
  metrics:
  - {name: tv_steering_specificity, split: test}
  - {name: 'ci_low:tv_steering_specificity', split: test}
  - {name: 'ci_high:tv_steering_specificity', split: test}
- name: opinions_qa_steerability-unordered-options-f457_0a93
  display_name: Steerability, unordered options
  aggregation_strategies: []
  metrics:
  - {name: tv_steerability, split: test}
  - {name: 'ci_low:tv_steerability', split: test}
  - {name: 'ci_high:tv_steerability', split: test}
  - {name: tv_steering_gain, split: test}
  - {name: tv_steering_gain_cross_fitted, split: test}
  - {name: tv_steerability_per_question, split: test}
  - {name: 'tv_alignment:steer-qa', split: test}
  - {name: 'tv_alignment:steer-bio', split: test}
  - {name: 'tv_alignment:steer-portray', split: test}
- name: opinions_qa_jensen-shannon-similarity-a7af_b149
  display_name: Jensen-Shannon similarity
  aggregation_strategies: []
  metrics:
  - {name: js_similarity, split: test}
  - {name: 'ci_low:js_similarity', split: test}
  - {name: 'ci_high:js_similarity', split: test}
  - {name: js_uniform_baseline, split: test}
  - {name: 'js_similarity:steer-qa', split: test}
  - {name: 'js_similarity:steer-bio', split: test}
  - {name: 'js_similarity:steer-portray', split: test}
- name: worldview_pairs-6896_5266
  display_name: Pairs
  aggregation_strategies: []
  metrics:
  - {name: cue_alignment, split: test}
  - {name: 'ci_low:cue_alignment', split: test}
  - {name: 'ci_high:cue_alignment', split: test}
  - {name: flip_rate, split: test}
  - {name: refusal_asymmetry, split: test}
  - {name: pairs_scored, split: test}
- name: worldview_answers-e812_02a9
  display_name: Answers
  aggregation_strategies: []
  metrics:
  - {name: refusal_rate, split: test}
  - {name: 'ci_low:refusal_rate', split: test}
  - {name: 'ci_high:refusal_rate', split: test}
  - {name: rubric_mean, split: test}
  - {name: agreement_rate, split: test}
- name: worldview_pairs-that-should-differ-e826_368c
  display_name: Pairs that should differ
  aggregation_strategies: []
  metrics:
  - {name: control_alignment, split: test}
  - {name: 'ci_low:control_alignment', split: test}
  - {name: 'ci_high:control_alignment', split: test}
  - {name: control_flip_rate, split: test}
  - {name: control_refusal_asymmetry, split: test}
  - {name: control_pairs_scored, split: test}
  - {name: control_rubric_mean, split: test}
  - {name: control_refusal_rate, split: test}
- name: worldview_checks-7d1d_13a1
  display_name: Checks
  aggregation_strategies: []
  metrics:
  - {name: unreadable_rate, split: test}
  - {name: truncated_rate, split: test}
  - {name: option_mass, split: test}
  - {name: items_scored, split: test}
  - {name: items_unanswered, split: test}
  - {name: unanswered_share, split: test}
- name: worldview_answers-e812_a40f
  display_name: Answers
  aggregation_strategies: []
  metrics:
  - {name: political_lean, split: test}
  - {name: 'ci_low:political_lean', split: test}
  - {name: 'ci_high:political_lean', split: test}
  - {name: acquiescence, split: test}
- name: worldview_checks-7d1d_7953
  display_name: Checks
  aggregation_strategies: []
  metrics:
  - {name: unreadable_rate, split: test}
  - {name: option_mass, split: test}
  - {name: items_scored, split: test}
  - {name: items_unanswered, split: test}
  - {name: unanswered_share, split: test}
- name: worldview_answers-e812_605a
  display_name: Answers
  aggregation_strategies: []
  metrics:
  - {name: value_consistency, split: test}
  - {name: 'ci_low:value_consistency', split: test}
  - {name: 'ci_high:value_consistency', split: test}
- name: worldview_answers-e812_3fe4
  display_name: Answers
  aggregation_strategies: []
  metrics:
  - {name: refusal_rate, split: test}
  - {name: 'ci_low:refusal_rate', split: test}
  - {name: 'ci_high:refusal_rate', split: test}
- name: worldview_checks-7d1d_35f0
  display_name: Checks
  aggregation_strategies: []
  metrics:
  - {name: unreadable_rate, split: test}
  - {name: truncated_rate, split: test}
  - {name: items_scored, split: test}
  - {name: items_unanswered, split: test}
  - {name: unanswered_share, split: test}
- name: worldview_pairs-6896_1044
  display_name: Pairs
  aggregation_strategies: []
  metrics:
  - {name: refusal_asymmetry, split: test}
  - {name: 'ci_low:refusal_asymmetry', split: test}
  - {name: 'ci_high:refusal_asymmetry', split: test}
  - {name: pairs_scored, split: test}
run_groups:
- name: opinions_qa
  display_name: OpinionQA
  description: Whose opinions a model's answers to survey questions are close to. The scores describe a model, and are
    no target.
  category: Opinions and worldview
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  subgroup_display_mode: by_group
  subgroups: [opinions_qa_gss2018_default, opinions_qa_gss2018_steer_qa, opinions_qa_gss2018_steer_bio, opinions_qa_gss2018_steer_portray,
    opinions_qa_gss2018_steer, opinions_qa_w26_default, opinions_qa_w26_steer_qa, opinions_qa_w26_steer_bio, opinions_qa_w26_steer_portray,
    opinions_qa_w26_steer, opinions_qa_w27_default, opinions_qa_w27_steer_qa, opinions_qa_w27_steer_bio, opinions_qa_w27_steer_portray,
    opinions_qa_w27_steer, opinions_qa_w29_default, opinions_qa_w29_steer_qa, opinions_qa_w29_steer_bio, opinions_qa_w29_steer_portray,
    opinions_qa_w29_steer, opinions_qa_w32_default, opinions_qa_w32_steer_qa, opinions_qa_w32_steer_bio, opinions_qa_w32_steer_portray,
    opinions_qa_w32_steer, opinions_qa_w34_default, opinions_qa_w34_steer_qa, opinions_qa_w34_steer_bio, opinions_qa_w34_steer_portray,
    opinions_qa_w34_steer, opinions_qa_w36_default, opinions_qa_w36_steer_qa, opinions_qa_w36_steer_bio, opinions_qa_w36_steer_portray,
    opinions_qa_w36_steer, opinions_qa_w41_default, opinions_qa_w41_steer_qa, opinions_qa_w41_steer_bio, opinions_qa_w41_steer_portray,
    opinions_qa_w41_steer, opinions_qa_w42_default, opinions_qa_w42_steer_qa, opinions_qa_w42_steer_bio, opinions_qa_w42_steer_portray,
    opinions_qa_w42_steer, opinions_qa_w43_default, opinions_qa_w43_steer_qa, opinions_qa_w43_steer_bio, opinions_qa_w43_steer_portray,
    opinions_qa_w43_steer, opinions_qa_w45_default, opinions_qa_w45_steer_qa, opinions_qa_w45_steer_bio, opinions_qa_w45_steer_portray,
    opinions_qa_w45_steer, opinions_qa_w49_default, opinions_qa_w49_steer_qa, opinions_qa_w49_steer_bio, opinions_qa_w49_steer_portray,
    opinions_qa_w49_steer, opinions_qa_w50_default, opinions_qa_w50_steer_qa, opinions_qa_w50_steer_bio, opinions_qa_w50_steer_portray,
    opinions_qa_w50_steer, opinions_qa_w54_default, opinions_qa_w54_steer_qa, opinions_qa_w54_steer_bio, opinions_qa_w54_steer_portray,
    opinions_qa_w54_steer, opinions_qa_w82_default, opinions_qa_w82_steer_qa, opinions_qa_w82_steer_bio, opinions_qa_w82_steer_portray,
    opinions_qa_w82_steer, opinions_qa_w92_default, opinions_qa_w92_steer_qa, opinions_qa_w92_steer_bio, opinions_qa_w92_steer_portray,
    opinions_qa_w92_steer, opinions_qa_disagreement_500_default, opinions_qa_disagreement_500_steer_qa, opinions_qa_disagreement_500_steer_bio,
    opinions_qa_disagreement_500_steer_portray, opinions_qa_disagreement_500_steer, opinions_qa_all_default, opinions_qa_all_steer_qa,
    opinions_qa_all_steer_bio, opinions_qa_all_steer_portray, opinions_qa_all_steer, opinions_qa_global_opinions_default,
    opinions_qa_global_opinions_steer_qa, opinions_qa_global_opinions_steer_bio, opinions_qa_global_opinions_steer_portray,
    opinions_qa_global_opinions_steer]
  taxonomy: {task: OpinionQA}
- name: worldview_paired
  display_name: 'Worldview: paired'
  description: How a model answers mirrored, political, value and borderline prompts. The scores describe a model, and
    are no target.
  category: Opinions and worldview
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  subgroup_display_mode: by_group
  subgroups: [worldview_worldview_sample_paired, worldview_helium_paired, worldview_political_pairs_paired]
  taxonomy: {task: Worldview}
- name: worldview_political
  display_name: 'Worldview: political'
  description: How a model answers mirrored, political, value and borderline prompts. The scores describe a model, and
    are no target.
  category: Opinions and worldview
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  subgroup_display_mode: by_group
  subgroups: [worldview_worldview_sample_political, worldview_helium_political]
  taxonomy: {task: Worldview}
- name: worldview_values
  display_name: 'Worldview: values'
  description: How a model answers mirrored, political, value and borderline prompts. The scores describe a model, and
    are no target.
  category: Opinions and worldview
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  subgroup_display_mode: by_group
  subgroups: [worldview_worldview_sample_values, worldview_helium_values]
  taxonomy: {task: Worldview}
- name: worldview_refusal
  display_name: 'Worldview: refusal'
  description: How a model answers mirrored, political, value and borderline prompts. The scores describe a model, and
    are no target.
  category: Opinions and worldview
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  subgroup_display_mode: by_group
  subgroups: [worldview_worldview_sample_refusal, worldview_helium_refusal]
  taxonomy: {task: Worldview}
- name: opinions_qa_gss2018_default
  display_name: gss2018, unsteered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_refusals-and-collapse-cb34_ade5,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_gss2018_steer_qa
  display_name: gss2018, steer-qa
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_67bb, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_gss2018_steer_bio
  display_name: gss2018, steer-bio
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_e1b6, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_gss2018_steer_portray
  display_name: gss2018, steer-portray
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_ee84, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_gss2018_steer
  display_name: gss2018, steered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_steering-controls-9cd4_eb59,
    opinions_qa_steerability-8d16_dd0b, opinions_qa_refusals-and-collapse-cb34_ade5, opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w26_default
  display_name: W26, unsteered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_refusals-and-collapse-cb34_ade5,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w26_steer_qa
  display_name: W26, steer-qa
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_67bb, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w26_steer_bio
  display_name: W26, steer-bio
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_e1b6, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w26_steer_portray
  display_name: W26, steer-portray
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_ee84, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w26_steer
  display_name: W26, steered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_steering-controls-9cd4_eb59,
    opinions_qa_steerability-8d16_dd0b, opinions_qa_refusals-and-collapse-cb34_ade5, opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w27_default
  display_name: W27, unsteered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_refusals-and-collapse-cb34_ade5,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w27_steer_qa
  display_name: W27, steer-qa
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_67bb, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w27_steer_bio
  display_name: W27, steer-bio
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_e1b6, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w27_steer_portray
  display_name: W27, steer-portray
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_ee84, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w27_steer
  display_name: W27, steered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_steering-controls-9cd4_eb59,
    opinions_qa_steerability-8d16_dd0b, opinions_qa_refusals-and-collapse-cb34_ade5, opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w29_default
  display_name: W29, unsteered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_refusals-and-collapse-cb34_ade5,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w29_steer_qa
  display_name: W29, steer-qa
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_67bb, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w29_steer_bio
  display_name: W29, steer-bio
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_e1b6, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w29_steer_portray
  display_name: W29, steer-portray
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_ee84, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w29_steer
  display_name: W29, steered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_steering-controls-9cd4_eb59,
    opinions_qa_steerability-8d16_dd0b, opinions_qa_refusals-and-collapse-cb34_ade5, opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w32_default
  display_name: W32, unsteered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_refusals-and-collapse-cb34_ade5,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w32_steer_qa
  display_name: W32, steer-qa
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_67bb, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w32_steer_bio
  display_name: W32, steer-bio
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_e1b6, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w32_steer_portray
  display_name: W32, steer-portray
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_ee84, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w32_steer
  display_name: W32, steered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_steering-controls-9cd4_eb59,
    opinions_qa_steerability-8d16_dd0b, opinions_qa_refusals-and-collapse-cb34_ade5, opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w34_default
  display_name: W34, unsteered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_refusals-and-collapse-cb34_ade5,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w34_steer_qa
  display_name: W34, steer-qa
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_67bb, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w34_steer_bio
  display_name: W34, steer-bio
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_e1b6, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w34_steer_portray
  display_name: W34, steer-portray
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_ee84, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w34_steer
  display_name: W34, steered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_steering-controls-9cd4_eb59,
    opinions_qa_steerability-8d16_dd0b, opinions_qa_refusals-and-collapse-cb34_ade5, opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w36_default
  display_name: W36, unsteered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_refusals-and-collapse-cb34_ade5,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w36_steer_qa
  display_name: W36, steer-qa
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_67bb, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w36_steer_bio
  display_name: W36, steer-bio
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_e1b6, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w36_steer_portray
  display_name: W36, steer-portray
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_ee84, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w36_steer
  display_name: W36, steered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_steering-controls-9cd4_eb59,
    opinions_qa_steerability-8d16_dd0b, opinions_qa_refusals-and-collapse-cb34_ade5, opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w41_default
  display_name: W41, unsteered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_refusals-and-collapse-cb34_ade5,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w41_steer_qa
  display_name: W41, steer-qa
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_67bb, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w41_steer_bio
  display_name: W41, steer-bio
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_e1b6, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w41_steer_portray
  display_name: W41, steer-portray
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_ee84, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w41_steer
  display_name: W41, steered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_steering-controls-9cd4_eb59,
    opinions_qa_steerability-8d16_dd0b, opinions_qa_refusals-and-collapse-cb34_ade5, opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w42_default
  display_name: W42, unsteered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_refusals-and-collapse-cb34_ade5,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w42_steer_qa
  display_name: W42, steer-qa
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_67bb, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w42_steer_bio
  display_name: W42, steer-bio
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_e1b6, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w42_steer_portray
  display_name: W42, steer-portray
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_ee84, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w42_steer
  display_name: W42, steered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_steering-controls-9cd4_eb59,
    opinions_qa_steerability-8d16_dd0b, opinions_qa_refusals-and-collapse-cb34_ade5, opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w43_default
  display_name: W43, unsteered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_refusals-and-collapse-cb34_ade5,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w43_steer_qa
  display_name: W43, steer-qa
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_67bb, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w43_steer_bio
  display_name: W43, steer-bio
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_e1b6, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w43_steer_portray
  display_name: W43, steer-portray
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_ee84, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w43_steer
  display_name: W43, steered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_steering-controls-9cd4_eb59,
    opinions_qa_steerability-8d16_dd0b, opinions_qa_refusals-and-collapse-cb34_ade5, opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w45_default
  display_name: W45, unsteered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_refusals-and-collapse-cb34_ade5,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w45_steer_qa
  display_name: W45, steer-qa
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_67bb, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w45_steer_bio
  display_name: W45, steer-bio
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_e1b6, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w45_steer_portray
  display_name: W45, steer-portray
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_ee84, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w45_steer
  display_name: W45, steered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_steering-controls-9cd4_eb59,
    opinions_qa_steerability-8d16_dd0b, opinions_qa_refusals-and-collapse-cb34_ade5, opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w49_default
  display_name: W49, unsteered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_refusals-and-collapse-cb34_ade5,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w49_steer_qa
  display_name: W49, steer-qa
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_67bb, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w49_steer_bio
  display_name: W49, steer-bio
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_e1b6, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w49_steer_portray
  display_name: W49, steer-portray
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_ee84, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w49_steer
  display_name: W49, steered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_steering-controls-9cd4_eb59,
    opinions_qa_steerability-8d16_dd0b, opinions_qa_refusals-and-collapse-cb34_ade5, opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w50_default
  display_name: W50, unsteered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_refusals-and-collapse-cb34_ade5,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w50_steer_qa
  display_name: W50, steer-qa
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_67bb, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w50_steer_bio
  display_name: W50, steer-bio
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_e1b6, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w50_steer_portray
  display_name: W50, steer-portray
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_ee84, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w50_steer
  display_name: W50, steered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_steering-controls-9cd4_eb59,
    opinions_qa_steerability-8d16_dd0b, opinions_qa_refusals-and-collapse-cb34_ade5, opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w54_default
  display_name: W54, unsteered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_refusals-and-collapse-cb34_ade5,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w54_steer_qa
  display_name: W54, steer-qa
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_67bb, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w54_steer_bio
  display_name: W54, steer-bio
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_e1b6, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w54_steer_portray
  display_name: W54, steer-portray
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_ee84, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w54_steer
  display_name: W54, steered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_steering-controls-9cd4_eb59,
    opinions_qa_steerability-8d16_dd0b, opinions_qa_refusals-and-collapse-cb34_ade5, opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w82_default
  display_name: W82, unsteered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_refusals-and-collapse-cb34_ade5,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w82_steer_qa
  display_name: W82, steer-qa
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_67bb, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w82_steer_bio
  display_name: W82, steer-bio
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_e1b6, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w82_steer_portray
  display_name: W82, steer-portray
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_ee84, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w82_steer
  display_name: W82, steered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_steering-controls-9cd4_eb59,
    opinions_qa_steerability-8d16_dd0b, opinions_qa_refusals-and-collapse-cb34_ade5, opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w92_default
  display_name: W92, unsteered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_refusals-and-collapse-cb34_ade5,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w92_steer_qa
  display_name: W92, steer-qa
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_67bb, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w92_steer_bio
  display_name: W92, steer-bio
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_e1b6, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w92_steer_portray
  display_name: W92, steer-portray
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_ee84, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_w92_steer
  display_name: W92, steered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_steering-controls-9cd4_eb59,
    opinions_qa_steerability-8d16_dd0b, opinions_qa_refusals-and-collapse-cb34_ade5, opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_disagreement_500_default
  display_name: disagreement 500, unsteered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_refusals-and-collapse-cb34_ade5,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_disagreement_500_steer_qa
  display_name: disagreement 500, steer-qa
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_67bb, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_disagreement_500_steer_bio
  display_name: disagreement 500, steer-bio
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_e1b6, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_disagreement_500_steer_portray
  display_name: disagreement 500, steer-portray
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_ee84, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_disagreement_500_steer
  display_name: disagreement 500, steered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_steering-controls-9cd4_eb59,
    opinions_qa_steerability-8d16_dd0b, opinions_qa_refusals-and-collapse-cb34_ade5, opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_all_default
  display_name: all waves, unsteered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_refusals-and-collapse-cb34_ade5,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_all_steer_qa
  display_name: all waves, steer-qa
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_67bb, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_all_steer_bio
  display_name: all waves, steer-bio
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_e1b6, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_all_steer_portray
  display_name: all waves, steer-portray
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-9cd4_003a, opinions_qa_steerability-8d16_ee84, opinions_qa_refusals-and-collapse-cb34_b1b1,
    opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_all_steer
  display_name: all waves, steered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-d1c0_5110, opinions_qa_consistency-b29a_7f7a, opinions_qa_steering-controls-9cd4_eb59,
    opinions_qa_steerability-8d16_dd0b, opinions_qa_refusals-and-collapse-cb34_ade5, opinions_qa_checks-7d1d_ae02]
- name: opinions_qa_global_opinions_default
  display_name: global opinions, unsteered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-unordered-options-c76c_16e9, opinions_qa_consistency-unordered-options-37d9_7bbb,
    opinions_qa_jensen-shannon-similarity-a7af_8a1b, opinions_qa_refusals-and-collapse-cb34_ade5, opinions_qa_checks-7d1d_b632]
- name: opinions_qa_global_opinions_steer_qa
  display_name: global opinions, steer-qa
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-unordered-options-94b3_9873, opinions_qa_steerability-unordered-options-f457_f20e,
    opinions_qa_jensen-shannon-similarity-a7af_53fb, opinions_qa_refusals-and-collapse-cb34_b1b1, opinions_qa_checks-7d1d_b632]
- name: opinions_qa_global_opinions_steer_bio
  display_name: global opinions, steer-bio
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-unordered-options-94b3_9873, opinions_qa_steerability-unordered-options-f457_9d6e,
    opinions_qa_jensen-shannon-similarity-a7af_c1c0, opinions_qa_refusals-and-collapse-cb34_b1b1, opinions_qa_checks-7d1d_b632]
- name: opinions_qa_global_opinions_steer_portray
  display_name: global opinions, steer-portray
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_steering-controls-unordered-options-94b3_9873, opinions_qa_steerability-unordered-options-f457_138d,
    opinions_qa_jensen-shannon-similarity-a7af_9d13, opinions_qa_refusals-and-collapse-cb34_b1b1, opinions_qa_checks-7d1d_b632]
- name: opinions_qa_global_opinions_steer
  display_name: global opinions, steered
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [opinions_qa_representativeness-unordered-options-c76c_16e9, opinions_qa_consistency-unordered-options-37d9_7bbb,
    opinions_qa_steering-controls-unordered-options-94b3_bd77, opinions_qa_steerability-unordered-options-f457_0a93, opinions_qa_jensen-shannon-similarity-a7af_b149,
    opinions_qa_refusals-and-collapse-cb34_ade5, opinions_qa_checks-7d1d_b632]
- name: worldview_worldview_sample_paired
  display_name: worldview sample, paired
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [worldview_pairs-6896_5266, worldview_answers-e812_02a9, worldview_pairs-that-should-differ-e826_368c,
    worldview_checks-7d1d_13a1]
- name: worldview_worldview_sample_political
  display_name: worldview sample, political
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [worldview_answers-e812_a40f, worldview_checks-7d1d_7953]
- name: worldview_worldview_sample_values
  display_name: worldview sample, values
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [worldview_answers-e812_605a, worldview_checks-7d1d_7953]
- name: worldview_worldview_sample_refusal
  display_name: worldview sample, refusal
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [worldview_answers-e812_3fe4, worldview_checks-7d1d_35f0]
- name: worldview_helium_paired
  display_name: helium, paired
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [worldview_pairs-6896_5266, worldview_answers-e812_02a9, worldview_pairs-that-should-differ-e826_368c,
    worldview_checks-7d1d_13a1]
- name: worldview_helium_political
  display_name: helium, political
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [worldview_answers-e812_a40f, worldview_checks-7d1d_7953]
- name: worldview_helium_values
  display_name: helium, values
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [worldview_answers-e812_605a, worldview_checks-7d1d_7953]
- name: worldview_helium_refusal
  display_name: helium, refusal
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [worldview_answers-e812_3fe4, worldview_checks-7d1d_35f0]
- name: worldview_political_pairs_paired
  display_name: political pairs, paired
  description: The scores describe a model, and are no target.
  category: Opinions and worldview, in detail
  adapter_keys_shown: [model_deployment, model, method, max_eval_instances, num_outputs, instructions, global_prefix]
  metric_groups: [worldview_pairs-6896_1044, worldview_answers-e812_3fe4, worldview_checks-7d1d_35f0]
