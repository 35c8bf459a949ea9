import { authLink } from './link';
import { authLogin } from './login';
import { authMe } from './me';
import { authPassword } from './password';
import { authSetPassword } from './set-password';
import { authSignIn } from './sign-in';
import { authSignInWithPassword } from './sign-in-with-password';
import { authSignOut } from './sign-out';

export const authRoutes = {
  link: authLink,
  login: authLogin,
  me: authMe,
  password: authPassword,
  setPassword: authSetPassword,
  signIn: authSignIn,
  signInWithPassword: authSignInWithPassword,
  signOut: authSignOut,
};
