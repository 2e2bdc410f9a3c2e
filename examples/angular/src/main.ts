// Links Angular's own libraries in the browser. The Angular CLI does that when it builds instead.
import '@angular/compiler';
import { bootstrapApplication } from '@angular/platform-browser';
import { Chat } from './chat';

bootstrapApplication(Chat).catch(console.error);
