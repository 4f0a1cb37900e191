import { createContext } from 'react';

/** The id of the conversation on show, for the parts of a message that load more about themselves. */
export const ConversationId = createContext<string | undefined>(undefined);
