import { authLink } from './link';
import { authLogin } from './login';
import { authMe } from './me';
import { authSignIn } from './sign-in';
import { authSignOut } from './sign-out';

export const authRoutes = {
  link: authLink,
  login: authLogin,
  me: authMe,
  signIn: authSignIn,
  signOut: authSignOut,
};
