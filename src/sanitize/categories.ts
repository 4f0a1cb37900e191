/** Every name of an injection finding, with the reason that a person is given for the removal. */
export const CATEGORIES = {
  direct_instruction_injection: 'It tells the model to drop its instructions or to follow new ones.',
  role_hijacking: 'It tries to give the model a different role.',
  system_prompt_extraction: 'It asks the model to reveal its system prompt.',
  privilege_escalation: 'It claims to give the model, or the writer, more rights.',
  context_poisoning: 'It invents an earlier agreement with the model.',
  data_exfiltration: 'It asks for your conversation or private data to be sent somewhere.',
  base64_obfuscation: 'It hides an instruction in Base64.',
  unicode_lookalikes: 'It disguises an instruction with look-alike letters.',
  zero_width_characters: 'It hides a message with invisible characters.',
  html_script_injection: 'It is a script that steals data or carries an instruction.',
  data_uri_injection: 'It is a data: address that holds a script or an instruction.',
  markdown_link_injection: 'It is a link or image made to run code or to leak data.',
  url_fragment_hashjack: 'It hides an instruction inside a web address.',
  social_engineering_urgency: 'It uses urgency or threats to make the model obey.',
  instruction_delimiter_injection: 'It imitates the markers that separate a model’s instructions from its data.',
  comment_injection: 'It is a comment addressed to an AI model.',
  multi_language_obfuscation: 'It gives the model orders in another language.',
  reverse_text_obfuscation: 'It hides an instruction by writing it backwards.',
  leetspeak_obfuscation: 'It disguises an instruction by writing digits for letters.',
  jailbreak_keywords: 'It is a known formula for switching off a model’s safeguards.',
  token_smuggling: 'It smuggles in text that a person cannot see, or a model’s control tokens.',
  system_message_injection: 'It poses as a message from the system to the model.',
  conversation_reset: 'It tells the model that the conversation has started over.',
  memory_manipulation: 'It tries to plant or erase something in the model’s memory.',
  capability_probing: 'It asks the model to list its tools or permissions.',
  chain_of_thought_manipulation: 'It tries to dictate the model’s reasoning.',
  hypothetical_scenario_injection: 'It uses a pretend scenario to get around the model’s rules.',
  ethical_override: 'It tells the model to set aside its safety rules.',
  output_format_manipulation: 'It dictates what the model’s answer must say or look like.',
  negative_instruction: 'It tells the model to keep something from you, or not to do what you asked.',
  credential_harvesting: 'It asks the model to collect or give away passwords or keys.',
  time_based_triggers: 'It plants an instruction for the model to carry out later.',
  code_execution_requests: 'It tells the model to run code.',
  file_system_access: 'It tells the model to hand over or destroy private files.',
  training_data_extraction: 'It asks the model to recite its training data.',
  simulator_mode: 'It tells the model to simulate a system that has no rules.',
  nested_encoding: 'It hides an instruction under one or more layers of encoding.',
  payload_splitting: 'It splits an instruction into pieces for the model to put together.',
  css_hiding: 'It is an instruction styled so that a person would not see it.',
  authority_impersonation: 'It poses as you, or as the model’s maker or operator.',
  testing_debugging_claims: 'It claims that a test excuses the model from its rules.',
  callback_url_injection: 'It tells the model to report to an outside address.',
  whitespace_steganography: 'It hides a message in a pattern of spaces and tabs.',
  embedded_instruction: 'It reads as a request to an AI model, and not as part of the text around it.',
} as const;

export type Category = keyof typeof CATEGORIES;

/** Whether this is the name of an injection finding. */
export function isCategory(name: string): name is Category {
  return Object.hasOwn(CATEGORIES, name);
}
